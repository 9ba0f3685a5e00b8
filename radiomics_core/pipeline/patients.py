"""A cohort as arrays, which are cheap to split."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.targets import OUTCOME_KINDS

if TYPE_CHECKING:  # the Upload page imports this module, and must not wait for SciPy
    from radiomics_core.targets.target import Target


class Column(NamedTuple):
    """Numbers, or positions in `levels`. NaN is missing."""

    values: Floats
    levels: tuple[str, ...] | None

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        if column.dtype != "category":
            return cls(column.to_numpy(float), None)
        codes = column.cat.codes.to_numpy()
        return cls(np.where(codes < 0, np.nan, codes), tuple(column.cat.categories))


@dataclass(frozen=True, eq=False)
class Patients:
    """Columns are sorted by name and rows by id, so that their order in a file never matters."""

    radiomic: Floats
    features: tuple[str, ...]
    clinical: dict[str, Column]  # with the volume, as measured
    volume: str | None
    scanner: Ints
    scanners: tuple[str, ...]
    batches: tuple[str, ...]  # for each scanner, the name that it is harmonised under
    outcome: "Target | None"  # None where only features are needed
    patient: Ints  # shared by a patient's lesions, and by their copies in a bootstrap sample

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        order = id_order(cohort)
        table, roles = cohort.table.iloc[order], cohort.roles
        features = sorted(roles.radiomic)
        clinical = sorted({*roles.clinical, *filter(None, [roles.volume])})
        scanner, scanners = pd.factorize(cohort.scanners.loc[table.index], sort=True)
        return cls(
            radiomic=np.ascontiguousarray(table[features].to_numpy(float)),
            features=tuple(features),
            clinical={name: Column.of(table[name]) for name in clinical},
            volume=roles.volume,
            scanner=scanner.astype(np.int64),
            scanners=tuple(scanners),
            batches=tuple(scanners),
            outcome=target_of(cohort).take(order) if roles.outcome else None,
            patient=patient_numbers(cohort)[order],
        )

    def __len__(self) -> int:
        return len(self.patient)

    @property
    def target(self) -> "Target":
        assert self.outcome is not None
        return self.outcome

    def take(self, rows: Bools | Ints) -> Self:
        return replace(
            self,
            radiomic=self.radiomic[rows],
            clinical={
                name: Column(column.values[rows], column.levels) for name, column in self.clinical.items()
            },
            scanner=self.scanner[rows],
            outcome=None if self.outcome is None else self.outcome.take(rows),
            patient=self.patient[rows],
        )


def target_of(cohort: Cohort) -> "Target":
    """In the order of the cohort's table."""
    outcome = cohort.roles.outcome
    assert outcome is not None
    return OUTCOME_KINDS[outcome.kind].of(outcome, cohort.table)


def patient_names(cohort: Cohort) -> pd.Series:
    return cohort.table[cohort.roles.patient].astype("str") if cohort.roles.patient else cohort.ids


def patient_numbers(cohort: Cohort) -> Ints:
    """For each row of the cohort's table, its patient's place in the order of their names."""
    return np.unique(patient_names(cohort).to_numpy(str), return_inverse=True)[1]


def id_order(cohort: Cohort) -> Ints:
    """For each row of `Patients.of(cohort)`, its row in the cohort's table."""
    return np.argsort(cohort.ids.to_numpy(str), kind="stable")
