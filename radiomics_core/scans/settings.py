"""What to measure and how. A preset supplies every value that is not given."""

from typing import Any, ClassVar, Self

from pydantic import model_validator

from radiomics_core.base.settings import Settings, setting

MODALITIES = {"pet": "PET", "ct": "CT", "mr": "MR"}
FAMILIES = {
    "morphology": "Shape",
    "local_intensity": "Intensity peaks",
    "statistics": "Intensity statistics",
    "glcm": "Co-occurrence",
    "glrlm": "Run length",
    "glszm": "Size zone",
    "ngtdm": "Grey tone difference",
}
INTERPOLATIONS = {"linear": "Trilinear", "cubic": "Tricubic spline"}
# The fields' own defaults are the PET preset.
_FINE = {"voxel_size": 1.0, "contour_change": 1.0}
_PRESETS: dict[str, dict[str, Any]] = {
    "ct": _FINE | {"bin_width": 25.0, "lowest_intensity": -1000.0, "highest_intensity": 400.0},
    "mr": _FINE | {"binning": "count", "normalise": True},
}
_LOWEST_POSSIBLE = {"pet": 0.0, "ct": -1000.0}
_INTENSITIES = (-1e6, 1e6)


class ExtractionSettings(Settings):
    topic: ClassVar[str] = "Extraction (defaults shown are those of the PET preset)"

    preset: str = setting("pet", "Kind of scan", "Sets the other values.", choices=MODALITIES)
    structure: tuple[str, ...] = setting(
        (),
        "Structure",
        "The contour to measure. Give several names if patients differ: the first that a patient has is used.",
    )
    series: str | None = setting(
        None, "Series", "Where a patient has several images: text in the name of the one to use."
    )
    label: int | None = setting(
        None, "Mask label", "Where a mask file holds several labels: the one to use.", bounds=(1, 65535)
    )
    voxel_size: float = setting(
        2.0, "Voxel size (mm)", "Scans are resampled to cubes of this size; 0 keeps them.", bounds=(0.0, 20.0)
    )
    interpolation: str = setting(
        "linear", "Interpolation", "How the image is resampled.", choices=INTERPOLATIONS
    )
    normalise: bool = setting(
        False, "Standardise intensities", "Mean 0 and SD 1 over the tissue in each scan, as MR needs."
    )
    binning: str = setting(
        "width",
        "Grey levels",
        "How intensities are binned for texture features.",
        choices={"width": "Fixed bin width", "count": "Fixed number of bins"},
    )
    bin_width: float = setting(0.5, "Bin width", "In SUV for PET and HU for CT.", bounds=(0.001, 10000.0))
    bin_count: int = setting(32, "Number of bins", "Spread over each contour's range.", bounds=(2, 1024))
    lowest_intensity: float | None = setting(
        None,
        "Lowest intensity",
        "Lower voxels are left out, and bins of fixed width start here.",
        bounds=_INTENSITIES,
        unset="No limit",
    )
    highest_intensity: float | None = setting(
        None, "Highest intensity", "Higher voxels are left out.", bounds=_INTENSITIES, unset="No limit"
    )
    families: tuple[str, ...] = setting(
        tuple(FAMILIES), "Feature families", "Only these are computed.", choices=FAMILIES
    )
    robustness: bool = setting(
        False, "Test robustness", "Also measure a grown and a shrunk contour. Takes three times as long."
    )
    contour_change: float = setting(
        2.0, "Grow and shrink by (mm)", "At least one voxel is added or removed.", bounds=(0.1, 10.0)
    )
    # Outcomes of other choices, kept here so that the reporting table is complete.
    glucose_corrected: bool = False
    dropped_below_icc: float | None = None

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, given: dict[str, Any]) -> dict[str, Any]:
        return _PRESETS.get(given.get("preset", ""), {}) | given

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if not self.families:
            raise ValueError("Choose at least one feature family.")
        if 0 < self.voxel_size < 0.05:
            raise ValueError("The voxel size must be at least 0.05 mm, or 0 to keep the scan's own voxels.")
        if self.binning == "width" and self.first_bin is None:
            raise ValueError(
                "These intensities have no natural zero for bins of fixed width to start from. "
                "Give a lowest intensity, or use a fixed number of bins."
            )
        low, high = self.lowest_intensity, self.highest_intensity
        if low is not None and high is not None and low >= high:
            raise ValueError(f"The lowest intensity, {low:g}, must be below the highest, {high:g}.")
        if self.glucose_corrected and self.preset != "pet":
            raise ValueError("Only PET can be corrected for glucose.")
        return self

    @property
    def first_bin(self) -> float | None:
        """Where bins of fixed width start."""
        if self.lowest_intensity is not None or self.normalise:
            return self.lowest_intensity
        return _LOWEST_POSSIBLE.get(self.preset)


class Stability(Settings):
    topic: ClassVar[str] = "Robustness"

    min_icc: float = setting(
        0.0,
        "Drop features with an ICC below",
        "0 keeps every feature. 0.75 is often called good agreement and 0.9 excellent.",
        bounds=(0.0, 1.0),
        step=0.05,
    )
