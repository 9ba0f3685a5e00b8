"""The fitness of a search against scikit-learn's cross_val_score, on the same individuals and folds."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from radiomics_core.models import MODELS
from radiomics_core.models.design import Design
from radiomics_core.targets.binary.target import Binary

PEERS = {
    "logistic": lambda columns: LogisticRegression(solver="newton-cholesky", tol=1e-10),
    "naive-bayes": lambda columns: GaussianNB(),
    "svm-linear": lambda columns: SVC(kernel="linear", class_weight="balanced", tol=1e-5),
    "svm-rbf": lambda columns, cost, width: SVC(C=2**cost, gamma=2**width / columns),
    "ann": lambda columns: MLPClassifier((10,), alpha=1, solver="lbfgs", random_state=0),
}


def differences(name, seed, rows, columns, count):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    events = values[:, :4].mean(axis=1) + rng.normal(size=rows) > 0.4
    # Beside a 0/1 column a linear SVM may give the others no weight, and LIBSVM's noise then breaks the ties.
    if name != "svm-linear":
        values[:, 1::4] = values[:, 1::4] > 0
    design, model = Design.of(values), MODELS[name](searched=True)
    folds, chosen = design.folds(Binary(events), 5, rng), rng.random((count, columns)) < 0.5
    chosen[:, 0] = True
    low, high = np.reshape(list(model.tuning_ranges.values()), (-1, 2)).T
    tunings = rng.uniform(low, high, (count, len(low)))
    expected = [
        cross_val_score(
            PEERS[name](int(taken.sum()), *tuning),
            scale(values[:, taken]),
            events,
            cv=PredefinedSplit(folds),
            scoring="roc_auc",
        ).mean()
        for taken, tuning in zip(chosen, tunings, strict=True)
    ]
    return model.subset_scorer(design, Binary(events), folds)(chosen, tunings) - expected


# Both SVM solvers stop at the same tolerance, within which a few nearly tied pairs can swap.
@pytest.mark.parametrize(
    ("name", "allowed"),
    [("logistic", 1e-12), ("naive-bayes", 1e-12), ("svm-linear", 1e-12), ("svm-rbf", 0.01)],
)
@settings(max_examples=8)
@given(st.integers(0, 2**32 - 1), st.integers(80, 130), st.integers(4, 30))
def test_each_individual_gets_the_auc_of_scikit_learn(name, allowed, seed, rows, columns):
    assert np.abs(differences(name, seed, rows, columns, 3)).max() <= allowed


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("rows", "columns"), [(81, 18), (250, 100)])
def test_the_network_reaches_the_mean_auc_of_a_well_trained_one(rows, columns):
    gaps = [differences("ann", seed, rows, columns, 2) for seed in range(3)]
    assert np.mean(gaps) > -0.01
