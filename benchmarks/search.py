"""The cost of one evaluation in a search, against scikit-learn's cross_val_score, one core each.

Both sides score the same individuals on the same folds of the same standardised demo cohort. Our time
includes building the scorer. No individual is remembered. Times are CPU seconds per evaluation.
"""

import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.common import print_ratios
from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models import MODELS
from radiomics_core.models.design import Design
from radiomics_core.reading.demo import clinical_demo, radiomic_demo
from radiomics_core.targets.binary.target import Binary

INDIVIDUALS = 60
# One pass of ours is too short to time well.
REPEATS = 5
FORWARD_STEPS = 10


def _svm(columns: int, tuning: Floats) -> SVC:
    return SVC(C=2 ** tuning[0], gamma=2 ** tuning[1] / columns)


def _logistic(columns: int, tuning: Floats) -> LogisticRegression:
    return LogisticRegression()


def _network(columns: int, tuning: Floats) -> MLPClassifier:
    """At its defaults it stops far short of a fit. L-BFGS is its own advice for small tables."""
    return MLPClassifier((10,), alpha=1, solver="lbfgs", random_state=0)


def _random_halves(columns: int, rng: np.random.Generator) -> Bools:
    individuals = rng.random((2 * INDIVIDUALS, columns)) < 0.5
    return individuals[individuals.any(axis=1)][:INDIVIDUALS]


def _forward_trials(columns: int, rng: np.random.Generator) -> Bools:
    """Forward selection tries sets of one variable, then of two, and so on."""
    sizes = 1 + np.arange(INDIVIDUALS) % FORWARD_STEPS
    return rng.random((INDIVIDUALS, columns)).argsort(axis=1) < sizes[:, None]


ROWS = [
    ("CSA with the RBF SVM", "svm-rbf", "SVC()", _svm, _random_halves),
    ("CSA, logistic", "logistic", "LogisticRegression()", _logistic, _random_halves),
    ("Forward selection, logistic", "logistic", "LogisticRegression()", _logistic, _forward_trials),
    ("CSA with the ANN", "ann", "MLPClassifier((10,), alpha=1, solver='lbfgs')", _network, _random_halves),
]


def measure() -> list[dict[str, Any]]:
    clinical, radiomic = clinical_demo(), radiomic_demo()
    tables = [
        _table(clinical, 81, clinical.roles.clinical[:18]),
        _table(radiomic, 250, radiomic.roles.radiomic[:100]),
    ]
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return [_compare(*row, *table) for row in ROWS for table in tables]


def _table(cohort: Cohort, patients: int, names: tuple[str, ...]) -> tuple[Floats, Bools]:
    """Categories enter as their codes, so that each variable is one column."""
    table = cohort.table[:patients]
    values = np.column_stack(
        [table[n].cat.codes if table[n].dtype == "category" else table[n] for n in names]
    )
    return (values - values.mean(axis=0)) / values.std(axis=0), cohort.roles.outcome.events(table) == 1


def _compare(
    work: str,
    name: str,
    peer_name: str,
    peer: Callable[[int, Floats], Any],
    draw: Callable[[int, np.random.Generator], Bools],
    values: Floats,
    events: Bools,
) -> dict[str, Any]:
    rng, design, model = random_stream(0, "benchmark"), Design.of(values), MODELS[name](searched=True)
    folds, individuals = design.folds(Binary(events), 5, rng), draw(values.shape[1], rng)
    low, high = np.reshape(list(model.tuning_ranges.values()), (-1, 2)).T
    tunings = rng.uniform(low, high, (INDIVIDUALS, len(low)))

    def peer_auc(chosen: Bools, tuning: Floats) -> float:
        estimator, splits = peer(int(chosen.sum()), tuning), PredefinedSplit(folds)
        return cross_val_score(estimator, values[:, chosen], events, cv=splits, scoring="roc_auc").mean()

    model.subset_scorer(design, Binary(events), folds)(individuals[:1], tunings[:1])
    peer_auc(individuals[0], tunings[0])
    start = time.process_time()
    for _ in range(REPEATS):
        ours = model.subset_scorer(design, Binary(events), folds)(individuals, tunings)
    middle = time.process_time()
    theirs = np.array(list(map(peer_auc, individuals, tunings)))
    end = time.process_time()
    gaps = np.abs(ours - theirs)
    return {
        "work": f"{work}, per evaluation",
        "peer": f"cross_val_score({peer_name})",
        "size": "{} x {}".format(*values.shape),
        "ours_seconds": (middle - start) / REPEATS / INDIVIDUALS,
        "peer_seconds": (end - middle) / INDIVIDUALS,
        "agreement": f"mean AUC {ours.mean():.4f} against {theirs.mean():.4f}; "
        f"{(gaps < 1e-9).sum()} of {INDIVIDUALS} equal, largest difference {gaps.max():.4f}",
    }


if __name__ == "__main__":
    print_ratios(measure())
