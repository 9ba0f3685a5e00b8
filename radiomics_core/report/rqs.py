"""The Radiomics Quality Score, version 1 (Lambin 2017)."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.views.blocks import Table, Verdict, View

YES, NO = "Yes", "Not stated"


class Item(NamedTuple):
    """The first answer holds until there is another."""

    question: str
    points: dict[str, int]


def _yes(question: str, points: int = 1, otherwise: int = 0) -> Item:
    return Item(question, {NO: otherwise, YES: points})


ITEMS = {
    "protocol": _yes("The imaging protocol is described in enough detail to repeat it"),
    "public_protocol": _yes("The imaging protocol is a public one"),
    "segmentations": _yes("Features were tested on more than one segmentation"),
    "phantom": _yes("A phantom was scanned on every scanner"),
    "time_points": _yes("Patients were scanned more than once, to test the features' stability"),
    "reduction": _yes("Features were reduced, or tests adjusted for their number", 3, -3),
    "clinical": _yes("The model also has variables that are not radiomic"),
    "biology": _yes("Links between features and biology were sought and discussed"),
    "cutoff": _yes("Risk is continuous, or its cut-off was not tuned on the test patients"),
    "discrimination": _yes("Discrimination is reported, with an interval or a test"),
    "discrimination_resampled": _yes("Discrimination was resampled"),
    "calibration": _yes("Calibration is reported, with an interval or a test"),
    "calibration_resampled": _yes("Calibration was resampled"),
    "prospective": _yes("The study was prospective and registered", 7),
    "validation": Item(
        "The model was validated without refitting",
        {
            NO: -5,
            "On patients from the same institute": 2,
            "On patients from another institute": 3,
            "On two other institutes": 4,
            "It is a published signature": 4,
            "On three or more other institutes": 5,
        },
    ),
    "gold_standard": _yes("The model was compared with the current standard, such as stage", 2),
    "utility": _yes("Clinical usefulness was assessed, such as by a decision curve", 2),
    "cost": _yes("Cost-effectiveness was assessed"),
    "open_scans": _yes("The scans are open"),
    "open_segmentations": _yes("The segmentations are open"),
    "open_code": _yes("The code is open"),
    "open_features": _yes("Features of sample segmentations are open"),
}
MOST_POINTS = sum(max(item.points.values()) for item in ITEMS.values())


def prefilled(evidence: Evidence, robustness_tested: bool = False) -> dict[str, str]:
    """Only what the results prove. Where the patients of a validation came from is for the user to say."""
    shown = {
        "segmentations": robustness_tested,
        "reduction": evidence.reduces,
        "clinical": evidence.combines,
        "cutoff": evidence.develops or evidence.validates,
        "discrimination": evidence.tests_discrimination,
        "discrimination_resampled": evidence.resamples_discrimination,
        "calibration": evidence.validates,
        "utility": evidence.validates,
    }
    answers = {key: YES if shown.get(key) else next(iter(item.points)) for key, item in ITEMS.items()}
    if evidence.validates:
        answers["validation"] = (
            "It is a published signature"
            if evidence.published_model
            else "On patients from the same institute"
        )
    return answers


def score(answers: Mapping[str, str]) -> int:
    """Penalties cannot take it below zero."""
    return max(0, sum(item.points.get(answers[key], 0) for key, item in ITEMS.items()))


def view(answers: Mapping[str, str]) -> View:
    total = score(answers)
    rows = [[item.question, answers[key], item.points.get(answers[key], 0)] for key, item in ITEMS.items()]
    return View(
        "Radiomics Quality Score",
        [
            Verdict(f"As stated so far: {total} of {MOST_POINTS} points ({total / MOST_POINTS:.0%})."),
            Table("Quality score items", pd.DataFrame(rows, columns=["Item", "Answer", "Points"])),
        ],
    )
