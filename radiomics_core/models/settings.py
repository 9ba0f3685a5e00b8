"""The settings that models own. They are here so that listing them loads no model."""

from typing import ClassVar

from radiomics_core.base.settings import Settings, setting


class Penalising(Settings):
    topic: ClassVar[str] = "LASSO"

    lasso_correlation: float = setting(
        0.9,
        "Highest correlation before the LASSO",
        "Of two features that correlate more than this, one is dropped first.",
        bounds=(0.1, 1.0),
        step=0.01,
    )
    one_se: bool = setting(
        False, "One-SE rule", "Take the strongest penalty within one standard error of the lowest deviance."
    )


class RadScoring(Settings):
    topic: ClassVar[str] = "Rad-score"

    rad_score_terms: int | None = setting(
        None,
        "Most features in the Rad-score",
        "A short Rad-score can be printed as a formula. By default every feature has a weight, which predicts better.",
        bounds=(1, 50),
        unset="All",
    )
    unordered: tuple[str, ...] = setting(
        (), "Levels with no order", "Stages and grades count as trends, except in these clinical variables."
    )
