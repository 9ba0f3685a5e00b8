"""Seeded splits, folds, bootstrap samples and shuffles.

Splits and folds deal out the patients in order of the outcome's strata, then scanner, then chance. That balances the
outcome always and the scanners as far as their counts allow. Copies of a patient stay together.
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


def bootstrap_rows(strata: Ints, rng: np.random.Generator) -> Ints:
    """Drawn within each stratum, so that no sample lacks one."""
    classes = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)[::-1]]
    return np.sort(np.concatenate([rng.choice(rows, len(rows)) for rows in classes]))


def shuffle_within(scanner: Ints, rng: np.random.Generator) -> Ints:
    """A permutation that moves no row to another scanner."""
    permutation = np.empty(len(scanner), np.int64)
    permutation[np.argsort(scanner, kind="stable")] = np.argsort(scanner + rng.random(len(scanner)))
    return permutation


def _dealing_positions(
    strata: Ints, scanner: Ints, patient: Ints, count: int, rng: np.random.Generator
) -> Ints:
    if (patient[1:] <= patient[:-1]).any():
        _, first, copy_of = np.unique(patient, return_index=True, return_inverse=True)
        return _dealing_positions(strata[first], scanner[first], patient[first], count, rng).take(
            copy_of, axis=1
        )
    stratum = strata * (scanner.max() + 1) + scanner
    return (stratum + rng.random((count, len(patient)))).argsort(axis=1).argsort(axis=1)
