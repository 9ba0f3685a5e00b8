"""The network against scikit-learn's, trained until it converges."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier

from radiomics_core.models.ann import NeuralNetwork
from radiomics_core.models.design import Design
from radiomics_core.targets.binary.target import Binary

TABLES = {
    "small": (81, 18, lambda x: x[:, :3].sum(1)),
    "interaction": (200, 4, lambda x: 3 * x[:, 0] * x[:, 1]),
    "curved": (200, 6, lambda x: 1.5 * (x[:, 0] ** 2 - 1) + x[:, 1]),
    "large": (1000, 3, lambda x: 2 * np.abs(x[:, 0]) - 2),
}


@pytest.mark.parametrize(("rows", "columns", "log_odds"), TABLES.values(), ids=TABLES)
def test_new_patients_are_ranked_as_well_as_by_a_converged_network(rows, columns, log_odds):
    aucs = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(rows + 1000, columns))
        events = log_odds(values) + rng.logistic(size=len(values)) > 0
        ours = NeuralNetwork(seed).fit(Design.of(values[:rows]), Binary(events[:rows]))
        peer = MLPClassifier((10,), alpha=1, solver="lbfgs", max_iter=5000, random_state=seed)
        peer.fit(values[:rows], events[:rows])
        scores = ours.decision_function(values[rows:]), peer.predict_proba(values[rows:])[:, 1]
        aucs.append([roc_auc_score(events[rows:], one) for one in scores])
    own, converged = np.mean(aucs, axis=0)
    assert converged > 0.7
    assert own > converged - 0.015
