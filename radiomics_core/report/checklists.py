"""The user's answers to both checklists. What the analyses show is filled in until the user says otherwise."""

from radiomics_core.base.settings import Settings


class Answers(Settings):
    rqs: dict[str, str] = {}
    stard: dict[str, str] = {}
