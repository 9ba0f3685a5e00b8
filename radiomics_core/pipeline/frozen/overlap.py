"""Recognises development patients among new ones, without storing their ids or values."""

import hashlib
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from radiomics_core.arrays import Bools
from radiomics_core.records import Record

_FEATURES_IN_A_FINGERPRINT = 3


class Overlap(NamedTuple):
    same_patient: Bools
    same_id_only: Bools  # the features differ: another patient, or the same one measured again


class Fingerprints(Record):
    """Salted, shortened hashes of each id, and separately of a few features, which are too precise to guess."""

    salt: str
    ids: list[str]
    features: list[str]
    values: list[str]

    @classmethod
    def of(cls, ids: pd.Series, features: pd.DataFrame, salt: str) -> Self:
        distinct = features.nunique().sort_values(ascending=False, kind="stable")
        telling = distinct.index[:_FEATURES_IN_A_FINGERPRINT]
        values = _hashes(salt, _as_text(features[telling])) if len(telling) > 1 else []
        # Values that patients share identify nobody.
        unique = pd.Series(values).drop_duplicates(keep=False)
        usable = len(unique) >= 0.9 * len(ids)
        return cls(
            salt=salt,
            ids=sorted(_hashes(salt, ids)),
            features=list(telling) if usable else [],
            values=sorted(values) if usable else [],
        )

    def among(self, ids: pd.Series, values: pd.DataFrame) -> Overlap:
        same_id = np.isin(_hashes(self.salt, ids), self.ids)
        if not self.features or not set(self.features) <= set(values):
            return Overlap(same_id, np.zeros_like(same_id))
        measured = values[self.features]
        same_values = np.isin(_hashes(self.salt, _as_text(measured)), self.values)
        same_patient = same_values & (same_id | measured.notna().all(axis=1).to_numpy())
        return Overlap(same_patient, same_id & ~same_patient)


def _as_text(values: pd.DataFrame) -> pd.Series:
    """Rounded, so that a trip through a spreadsheet changes nothing."""
    return pd.Series([" ".join(f"{value:.6g}" for value in row) for row in values.to_numpy(float)])


def _hashes(salt: str, texts: pd.Series) -> list[str]:
    return [hashlib.sha256(f"{salt}{text}".encode()).hexdigest()[:12] for text in texts]
