"""Seeded splits, folds, bootstrap samples and shuffles.

Splits and folds deal out the patients in order of the outcome's strata, then scanner, then chance. That balances the
outcome always and the scanners as far as their counts allow. A patient's rows always stay together.
"""

import zlib

import numpy as np

from radiomics_core.base.arrays import Bools, Ints


def random_stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """The same numbers for the same task, whichever worker runs it."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), index])


def stratified_folds(
    strata: Ints, scanner: Ints, patient: Ints, count: int, rng: np.random.Generator
) -> Ints:
    """Each row's fold. With fewer patients than `count`, some folds are empty."""
    return rng.permutation(count)[_dealing_positions(strata, scanner, patient, 1, rng)[0] % count]


def stratified_splits(
    strata: Ints, scanner: Ints, patient: Ints, count: int, training_share: float, rng: np.random.Generator
) -> Bools:
    """One row per split, True for its training patients."""
    positions = _dealing_positions(strata, scanner, patient, count, rng) * training_share
    positions += rng.random((count, 1))
    return np.floor(positions + training_share) > np.floor(positions)


def bootstrap_rows(strata: Ints, patient: Ints, rng: np.random.Generator) -> Ints:
    """Whole patients, drawn within each stratum, so that no sample lacks one."""
    own, _, strata = _by_patient(strata, patient)
    classes = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)[::-1]]
    drawn = np.concatenate([rng.choice(members, len(members)) for members in classes])
    return np.arange(len(patient)).repeat(np.bincount(drawn, minlength=len(strata))[own])


class Shuffles:
    """Permutations that swap whole patients, among those with the same number of rows on each scanner."""

    def __init__(self, scanner: Ints, patient: Ints) -> None:
        self._order = np.lexsort((scanner, patient))
        _, self._starts, self._own = np.unique(patient[self._order], return_index=True, return_inverse=True)
        scanners = [tuple(own.tolist()) for own in np.split(scanner[self._order], self._starts[1:])]
        number = {pattern: index for index, pattern in enumerate(sorted(set(scanners)))}
        self._blocks = np.array([number[pattern] for pattern in scanners])

    def draw(self, rng: np.random.Generator) -> Ints:
        blocks, rows = self._blocks, np.empty_like(self._order)
        partner = np.empty_like(blocks)
        partner[np.argsort(blocks, kind="stable")] = np.argsort(blocks + rng.random(len(blocks)))
        moved = (self._starts[partner] - self._starts)[self._own]
        rows[self._order] = self._order[np.arange(len(rows)) + moved]
        return rows


def _by_patient(strata: Ints, patient: Ints) -> tuple[Ints, Ints, Ints]:
    """Each row's patient from 0; and each patient's first row, and highest stratum."""
    _, first, own = np.unique(patient, return_index=True, return_inverse=True)
    highest = strata[first]
    np.maximum.at(highest, own, strata)
    return own, first, highest


def _dealing_positions(
    strata: Ints, scanner: Ints, patient: Ints, count: int, rng: np.random.Generator
) -> Ints:
    if (patient[1:] <= patient[:-1]).any():
        own, first, strata = _by_patient(strata, patient)
        return _dealing_positions(strata, scanner[first], patient[first], count, rng).take(own, axis=1)
    stratum = strata * (scanner.max() + 1) + scanner
    return (stratum + rng.random((count, len(patient)))).argsort(axis=1).argsort(axis=1)
