import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from radiomics_core.models.design import Design, Variable
from radiomics_core.models.naive_bayes import NaiveBayes
from radiomics_core.targets.binary.target import Binary


def log_odds(model, values, events):
    return np.diff(model.fit(values, events).predict_joint_log_proba(values))[:, 0]


@given(st.integers(0, 2**32 - 1), st.integers(20, 200))
def test_numbers_and_whole_categories_equal_scikit_learn(seed, rows):
    rng = np.random.default_rng(seed)
    events = rng.permutation(rows) < rows // 3
    numbers = (rng.normal(size=(rows, 2)) + events[:, None]) * [1e-6, 1e9]
    # The last of the four stages never occurs.
    stage, missing, sex = rng.integers(0, 2 + events), rng.random(rows) < 0.2, rng.integers(0, 2, rows)
    variables = (
        Variable("volume", "volume"),
        Variable("stage", "clinical", ("I", "II", "III", "IV")),
        Variable("age", "clinical", has_indicator=True),
        Variable("sex", "clinical", ("female", "male")),
    )
    values = np.column_stack([numbers[:, 0], stage[:, None] == [1, 2, 3], numbers[:, 1], missing, sex])
    design = Design(values, variables, np.zeros(rows, np.int64), np.arange(rows))
    categories = CategoricalNB(fit_prior=False, min_categories=[4, 2, 2])
    expected = log_odds(GaussianNB(), numbers / numbers.std(axis=0), events)
    expected += log_odds(categories, np.column_stack([stage, missing, sex]), events)
    np.testing.assert_allclose(
        NaiveBayes().fit(design, Binary(events)).decision_function(values), expected, atol=1e-9
    )


def test_a_number_that_is_constant_in_one_outcome_does_not_overrule_the_rest():
    events = np.arange(60) < 20
    values = np.column_stack([np.where(events, 0, np.arange(60) % 4), events * 10 + np.arange(60) % 3])
    model = NaiveBayes().fit(Design.of(values), Binary(events))
    assert model.decision_function(np.array([[1.0, 11.0]])) > 0
