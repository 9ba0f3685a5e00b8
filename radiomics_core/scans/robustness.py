"""How well each feature agrees between repeated measurements of the same patients. No outcome is used."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import NONE, CohortSpec, SourceFile

MIN_PATIENTS = 3


class Robustness(Record):
    icc: dict[str, float]  # NaN where a feature is constant or too few patients have it
    patients: int
    volume: str | None

    def unstable(self, min_icc: float) -> list[str]:
        """Volume always stays: it is the baseline that radiomics has to beat."""
        below = [name for name, icc in self.icc.items() if icc < min_icc and name != self.volume]
        return below if min_icc > 0 else []


def icc(ratings: Floats) -> float:
    """ICC(2,1) of patients by readings: two-way random effects, absolute agreement, a single reading.

    (MSR - MSE) / (MSR + (k - 1) MSE + k (MSC - MSE) / n), over the n patients with all k readings.
    """
    complete = ratings[np.isfinite(ratings).all(axis=1)]
    n, k = complete.shape
    if n < MIN_PATIENTS or np.ptp(complete) == 0:
        return np.nan
    centred = complete - complete.mean()
    patients, readings = centred.mean(axis=1, keepdims=True), centred.mean(axis=0)
    between, systematic = k * patients.var(ddof=1), n * readings.var(ddof=1)
    error = ((centred - patients - readings) ** 2).sum() / ((n - 1) * (k - 1))
    return float((between - error) / (between + (k - 1) * error + k * (systematic - error) / n))


def robustness_of(readings: Sequence[pd.DataFrame], volume: str | None) -> Robustness:
    """The readings have the same patients and features, in the same order."""
    values = np.stack([reading.to_numpy(float) for reading in readings], axis=-1)
    iccs = {name: icc(values[:, index]) for index, name in enumerate(readings[0])}
    return Robustness(icc=iccs, patients=len(values), volume=volume)


def compare_readings(cohort: Cohort, table: SourceFile | Path) -> Robustness:
    """Against another reader's or a retest's table. Patients kept for external validation take no part."""
    from radiomics_core.reading.load import load_cohort

    second = load_cohort([table], CohortSpec(outcome=NONE))
    first, again = (one.table.set_index(one.roles.id) for one in (cohort.development(), second))
    patients = first.index.intersection(again.index)
    if len(patients) < MIN_PATIENTS:
        raise InputError(
            f"The second table shares {len(patients)} patient ids with the cohort, and at least "
            f"{MIN_PATIENTS} are needed. Give the patients the same ids in both."
        )
    numbers = again.select_dtypes("number")
    features = [name for name in cohort.roles.radiomic if name in numbers]
    if not features:
        raise InputError(
            "The second table has none of the cohort's features. Give them the same names in both."
        )
    return robustness_of([one.loc[patients, features] for one in (first, again)], cohort.roles.volume)
