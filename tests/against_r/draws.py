"""The splits, folds, samples and shuffles that the product draws at its default seed.

R cannot make NumPy's random numbers, so it is given them, and nothing else of the product's. Rows count
from 1, and a subset is a string with a 1 for each member.
"""

import numpy as np
import pandas as pd

from radiomics_core.base.settings import Seeded
from radiomics_core.evaluation import splits

SPLITS, FOLDS, SCREEN_SPLITS, BOOTSTRAPS, HALF_SPLITS, SHUFFLES = 8, 5, 4, 4, 10, 20


def draws_on(table):
    everyone = table.query("set == 'development'").reset_index(drop=True)
    as_one_scanner = everyone.assign(scanner="all")
    folds = np.array(_folds(everyone, FOLDS, "validation folds"))
    strata, scanner, patient = _strata(everyone)
    samples = [splits.bootstrap_rows(strata, patient, _stream("bootstrap", i)) for i in range(BOOTSTRAPS)]
    shuffles = [
        splits.Shuffles(scanner, patient).draw(_stream("clearance shuffle", i)) for i in range(SHUFFLES)
    ]
    return {
        "screen": _screen(everyone),
        "published_screen": _screen(as_one_scanner),
        "splits": _training_sets(everyone, _subsets(everyone, SPLITS, 2 / 3, "validation splits")),
        "folds": _training_sets(everyone, [folds != fold for fold in np.unique(folds)]),
        "by_scanner": _training_sets(everyone, [scanner != code for code in np.unique(scanner)]),
        "halves": [_text(half) for half in _subsets(everyone, HALF_SPLITS, 0.5, "halves")],
        "shuffles": [(rows + 1).tolist() for rows in shuffles],
        "search_folds": _folds(everyone, 5, "search folds"),
        "lasso_folds": _folds(everyone, 10, "lasso folds"),
        "wide_lasso_folds": _folds(everyone.query("scanner == 'C'"), 10, "lasso folds"),
        "bootstraps": [
            {
                "rows": (rows + 1).tolist(),
                "folds": _folds(everyone.iloc[rows], 10, "lasso folds"),
                "published_folds": _folds(as_one_scanner.iloc[rows], 10, "lasso folds"),
            }
            for rows in samples
        ],
        "recalibration_folds": _folds(
            table.query("set == 'external'").assign(scanner="all"), 10, "recalibration folds"
        ),
    }


def _training_sets(table, subsets):
    return [{"training": _text(rows), "screen": _screen(table[rows])} for rows in subsets]


def _screen(table):
    return [_text(rows) for rows in _subsets(table, SCREEN_SPLITS, 2 / 3, "screen")]


def _text(members):
    return "".join(map(str, members.astype(int)))


def _stream(purpose, index=0):
    return splits.random_stream(Seeded().seed, purpose, index)


def _strata(table):
    return table.event.to_numpy(), pd.factorize(table.scanner, sort=True)[0], table.index.to_numpy()


def _folds(table, count, purpose):
    return (splits.stratified_folds(*_strata(table), count, _stream(purpose)) + 1).tolist()


def _subsets(table, count, share, purpose):
    return splits.stratified_splits(*_strata(table), count, share, _stream(purpose))
