"""What the LASSO, the forest and the recommended model promise alike."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from radiomics_core.models import MODELS
from radiomics_core.models.design import Design
from radiomics_core.targets.binary.target import Binary

pytestmark = pytest.mark.parametrize("name", ["lasso", "random-forest", "recommended"])


@given(seed=st.integers(0, 10_000), rows=st.integers(2, 40), columns=st.integers(1, 60), rare=st.booleans())
def test_awkward_tables_give_finite_scores_that_survive_a_file(name, seed, rows, columns, rare):
    rng = np.random.default_rng(seed)
    events = np.arange(rows) < (1 if rare else rows // 2)
    kinds = [np.full(rows, 0.1), events, rng.random(rows) < 0.2, 4e13 * rng.random(rows)]
    kinds += list(rng.lognormal(0, 4, (20, rows)))
    design = Design.of(np.column_stack([kinds[kind] for kind in rng.integers(len(kinds), size=columns)]))
    model = MODELS[name](seed).fit(design, Binary(events))
    scores = model.decision_function(design.values)
    assert np.isfinite([scores, model.unseen_scores(design, Binary(events))]).all()
    assert scores[events].mean() >= scores[~events].mean() - 1e-9

    loaded = MODELS[name]().restore(json.loads(json.dumps(model.state(), allow_nan=False)))
    assert np.array_equal([loaded.decision_function(row[None])[0] for row in design.values], scores)
    assert np.array_equal(loaded.decision_function(np.asfortranarray(design.values)), scores)


def test_a_separated_outcome_is_ranked_perfectly(name):
    events = np.arange(60) < 20
    design = Design.of(np.random.default_rng(0).normal(size=(60, 3)) + 10 * events[:, None])
    model = MODELS[name]().fit(design, Binary(events))
    assert roc_auc_score(events, model.unseen_scores(design, Binary(events))) == 1


def test_unseen_scores_of_noise_are_at_chance_even_with_copies_of_patients(name):
    aucs = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        rows = np.repeat(np.arange(80), 2)
        design, events = Design.of(rng.normal(size=(80, 100))).take(rows), rows < 40
        aucs.append(
            roc_auc_score(
                events, MODELS[name](seed).fit(design, Binary(events)).unseen_scores(design, Binary(events))
            )
        )
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.07)
