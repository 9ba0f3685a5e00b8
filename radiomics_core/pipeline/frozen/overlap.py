"""Recognises development patients among new ones, from salted hashes."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools
from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.pipeline.patients import patient_names

# An id that any hospital might give to another patient.
_RUNNING_NUMBER = r"(?i)(?:p|pt|pat|patient|case|id|sub|subject|row)?[\W_]*\d{1,4}"
_COLUMNS_USED = 4


class Overlap(NamedTuple):
    same_patient: Bools
    same_number_only: Bools  # other patients, numbered in the same way


class Fingerprints(Record):
    """A patient is known by their id, or under another id by a few exact measurements.

    A running number proves nothing alone. It counts if the patients with those numbers mostly fall on the same
    sides of a few medians as before, which rounding or measuring again hardly changes.
    """

    salt: str
    ids: list[str]
    measured: list[str]
    measurements: list[str]
    divides: dict[str, float | str]  # a number's median, or a category's commonest level
    sides: list[str]  # each running number with its sides
    chance: float  # that two patients have the same sides

    @classmethod
    def of(cls, ids: pd.Series, values: pd.DataFrame, features: Iterable[str], salt: str) -> Self:
        """Only radiomic `features` are hashed exactly: they are too precise to guess, and an age is not."""
        distinct = values.nunique().sort_values(ascending=False, kind="stable")
        measured = [name for name in distinct.index if name in set(features)][:_COLUMNS_USED]
        measurements = _hashes(salt, _as_text(values[measured]))
        telling = len(measured) > 1 and len(set(measurements)) >= 0.95 * len(ids)
        divides = {
            name: float(values[name].median()) if values[name].dtype == float else str(values[name].mode()[0])
            for name in distinct.index[distinct > 1][:_COLUMNS_USED]
        }
        sides = _sides(values, divides)
        return cls(
            salt=salt,
            ids=sorted(_hashes(salt, ids)),
            measured=measured if telling else [],
            measurements=sorted(measurements) if telling else [],
            divides=divides,
            sides=sorted(_hashes(salt, (ids + sides)[ids.str.fullmatch(_RUNNING_NUMBER)])),
            chance=float((sides.value_counts(normalize=True) ** 2).sum()),
        )

    def among(self, ids: pd.Series, values: pd.DataFrame) -> Overlap:
        same_id = np.isin(_hashes(self.salt, ids), self.ids)
        numbered = same_id & ids.str.fullmatch(_RUNNING_NUMBER).to_numpy(bool)
        agree = np.isin(_hashes(self.salt, ids + _sides(values, self.divides)), self.sides)
        coincidence = numbered.any() and agree[numbered].mean() <= (1 + self.chance) / 2
        same_patient = same_id & ~(numbered & coincidence)
        if self.measured:
            exact = np.isin(_hashes(self.salt, _as_text(values[self.measured])), self.measurements)
            same_patient |= exact & values[self.measured].notna().all(axis=1).to_numpy()
        return Overlap(same_patient, same_id & ~same_patient)


def names_of(cohort: Cohort) -> list[pd.Series]:
    """All that a row may be known by. Another lesion of a development patient is no new patient."""
    return [cohort.ids, patient_names(cohort)] if cohort.roles.patient else [cohort.ids]


def fingerprints_of(cohort: Cohort, values: pd.DataFrame, features: Iterable[str]) -> list[Fingerprints]:
    salt = cohort.digest[:16]
    return [Fingerprints.of(names, values, features, salt) for names in names_of(cohort)]


def _sides(values: pd.DataFrame, divides: dict[str, float | str]) -> pd.Series:
    sides = pd.Series(" ", index=values.index)
    for name, at in divides.items():
        sides += np.where(values[name] == at if isinstance(at, str) else values[name] > at, "+", "-")
    return sides


def _as_text(values: pd.DataFrame) -> list[str]:
    """Rounded, so that a trip through a spreadsheet changes nothing."""
    return [" ".join(f"{value:.6g}" for value in row) for row in values.to_numpy(float)]


def _hashes(salt: str, texts: Iterable[str]) -> list[str]:
    return [hashlib.sha256(f"{salt}{text}".encode()).hexdigest()[:12] for text in texts]
