"""The Recipe: a frozen, validated description of a pipeline (filter, harmonise, select, model)."""

from typing import ClassVar, Self

from pydantic import model_validator

from radiomics_core.base.settings import Seeded, Settings, setting
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.models import MODELS
from radiomics_core.selection import SELECTORS

PREDICTORS = {
    "scanner": "Scanner alone",
    "clinical": "Clinical",
    "volume": "Volume",
    "clinical+volume": "Clinical + volume",
    "radiomic": "Radiomic",
    "combined": "Combined",
}
MODEL_PREDICTORS = {name: label for name, label in PREDICTORS.items() if name != "scanner"}
CUTOFFS = {"youden": "Best balance (Youden)", "sensitivity": "A set sensitivity"}


class Harmonising(Settings):
    topic: ClassVar[str] = "Harmonisation"

    harmonisation: str = setting(
        "standardise", "Method", "How differences between scanners are removed.", choices=HARMONISERS.labels
    )
    min_patients: int | None = setting(
        None,
        "Fewest patients per scanner",
        "Smaller scanners are left out: by default under 8 for standardisation, and 20 for ComBat and normal scores.",
        bounds=(1, 20000),
    )
    pool_small_scanners: bool = setting(
        False,
        "Pool small scanners",
        "Harmonise the small scanners as one, instead of leaving each of them out.",
    )
    exempt: tuple[str, ...] = setting(
        (),
        "Features to leave as measured",
        "Features that may really differ between hospitals, such as size.",
    )
    covariates: tuple[str, ...] = setting(
        (), "Clinical effects to keep", "ComBat keeps the effects of these clinical variables (covariates)."
    )
    reference_scanner: str | None = setting(
        None, "Reference scanner", "ComBat matches the other scanners to this one.", unset="None"
    )

    @model_validator(mode="after")
    def _check_method_takes_them(self) -> Self:
        if (self.covariates or self.reference_scanner) and not HARMONISERS[
            self.harmonisation
        ].takes_covariates:
            raise ValueError("Covariates and a reference scanner need ComBat as the harmonisation method.")
        return self


class Filtering(Settings):
    topic: ClassVar[str] = "Feature filter"

    variation_filter: bool = setting(True, "Variation filter", "Set aside features that hardly vary.")
    min_variation: float = setting(
        0.05, "Lowest SD / mean", "A feature must vary more than this.", bounds=(0.0, 1.0), step=0.01
    )
    max_shared: float = setting(
        0.3,
        "Largest share with one value",
        "A feature is set aside when more patients than this have the same value.",
        bounds=(0.05, 1.0),
        step=0.05,
    )
    max_missing: float = setting(
        0.2,
        "Largest share missing",
        "A feature is set aside when it is missing for more patients than this.",
        bounds=(0.0, 1.0),
        step=0.05,
    )


class PreparationSettings(Harmonising, Filtering):
    """All that is learned before any outcome is looked at."""


class Thresholding(Settings):
    topic: ClassVar[str] = "Cut-off"

    cutoff: str = setting(
        "youden", "Cut-off", "How the cut-off is chosen, on training patients.", choices=CUTOFFS
    )
    sensitivity: float = setting(
        0.9, "Sensitivity to reach", "For the cut-off at a set sensitivity.", bounds=(0.5, 1.0), step=0.01
    )

    @property
    def min_sensitivity(self) -> float:
        return self.sensitivity if self.cutoff == "sensitivity" else 0.0


class Modelling(PreparationSettings, Thresholding, Seeded):
    """What the recipes of one analysis share."""

    includes = tuple(dict.fromkeys([*SELECTORS.settings.values(), *MODELS.settings.values()]))

    selector: str | None = setting(
        None,
        "Selection",
        "How variables are chosen. By default the screen, or none for a model that selects for itself.",
        choices=SELECTORS.labels,
    )

    def selector_for(self, model: str) -> str:
        return self.selector or ("none" if MODELS[model].selects_variables else "screen")

    def of_model(self, name: str) -> Settings:
        return self.group(MODELS.settings[name])

    def of_selector(self, name: str) -> Settings:
        return self.group(SELECTORS.settings[name])

    def shortened(self, factor: float) -> Self | None:
        """With about `factor` of the selector's work, if it is one that can do less."""
        if self.selector is None:
            return None
        changes = SELECTORS[self.selector].shortened(self.of_selector(self.selector), factor)
        return self.replace(**changes) if changes else None


class Recipe(Modelling):
    model: str = setting("logistic", "Model", "The kind of model.", choices=MODELS.labels)
    predictors: str = setting(
        "combined",
        "Predictors",
        "Combined is the clinical variables, tumour volume and the radiomic features.",
        choices=PREDICTORS,
    )


class Matching(Settings):
    topic: ClassVar[str] = "Matching the model to the table"

    column: dict[str, str] = setting(
        {}, "Columns", "VARIABLE=COLUMN: the column that holds a variable of the model."
    )
    scanner_name: str | None = setting(
        None, "One scanner for all", "If the table has no scanner column: the scanner of all its patients."
    )
