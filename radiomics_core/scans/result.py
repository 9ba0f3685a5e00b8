"""What an extraction gives. It holds patient ids, and no paths, names or birth dates."""

from typing import Any

import pandas as pd

from radiomics_core.base.records import Array, Record
from radiomics_core.scans.pairing import Unpaired
from radiomics_core.scans.robustness import MIN_PATIENTS, Robustness, robustness_of
from radiomics_core.scans.settings import ExtractionSettings

ID, SCANNER, VOLUME = "patient_id", "scanner", "morph_volume"


class Slice(Record):
    pixels: Array  # 0 to 99
    outlines: list[Array]  # row and column of each point


class Measured(Record):
    id: str
    scanner: str | None
    features: dict[str, float]
    repeats: list[dict[str, float]]  # with the contour grown and shrunk
    slice: Slice


class Extraction(Record):
    settings: ExtractionSettings
    measured: list[Measured]
    failed: list[Unpaired]

    def robustness(self) -> Robustness | None:
        repeated = [[patient.features, *patient.repeats] for patient in self.measured if patient.repeats]
        if len(repeated) < MIN_PATIENTS:
            return None
        return robustness_of([pd.DataFrame(list(reading)) for reading in zip(*repeated, strict=True)], VOLUME)

    def table(self, min_icc: float = 0.0) -> pd.DataFrame:
        about = pd.DataFrame(
            [(patient.id, patient.scanner) for patient in self.measured], columns=[ID, SCANNER]
        )
        features = pd.DataFrame([patient.features for patient in self.measured])
        robustness = self.robustness()
        unstable = robustness.unstable(min_icc) if robustness else []
        return about.dropna(axis="columns", how="all").join(features.drop(columns=unstable))

    def reported_settings(self, min_icc: float = 0.0) -> ExtractionSettings:
        """Robustness is reported only if there were patients enough to assess it."""
        assessed = self.robustness() is not None
        return self.settings.replace(robustness=assessed, dropped_below_icc=min_icc if assessed else None)

    def summary(self, min_icc: float = 0.0) -> dict[str, Any]:
        robustness = self.robustness()
        return {
            "patients": len(self.measured),
            "features": [name for name in self.table(min_icc) if name not in (ID, SCANNER)],
            "failed": {patient.id: patient.problem for patient in self.failed},
            "icc": robustness.icc if robustness else None,
            "settings": self.reported_settings(min_icc).model_dump(),
        }
