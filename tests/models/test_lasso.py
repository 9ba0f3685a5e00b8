import numpy as np
import pytest

from radiomics_core.models.design import Design, Variable
from radiomics_core.models.lasso import Lasso, uncorrelated_columns
from radiomics_core.models.settings import Penalising
from radiomics_core.targets.binary.target import Binary


def design_of(columns, kinds=None):
    variables = tuple(Variable(name, (kinds or {}).get(name, "radiomic")) for name in columns)
    values = np.column_stack(list(columns.values()))
    return Design(values, variables, np.zeros(len(values), np.int64), np.arange(len(values)))


def kept(columns, kinds=None):
    return set(np.array(list(columns))[uncorrelated_columns(design_of(columns, kinds), 0.9)])


@pytest.fixture
def noise():
    return np.random.default_rng(0).normal(size=(4, 300))


def test_of_a_correlated_pair_the_one_more_like_the_rest_is_dropped(noise):
    assert kept({"a": noise[0] + 0.3 * noise[1], "b": noise[0], "c": noise[1]}) == {"b", "c"}


def test_duplicates_keep_the_first_name_in_any_column_order(noise):
    columns = {"b": -7 * noise[0], "c": noise[0], "a": noise[0] + 1e4, "d": noise[1]}
    assert kept(columns) == kept(dict(reversed(columns.items()))) == {"a", "d"}


def test_clinical_variables_and_the_volume_are_never_dropped(noise):
    columns = {"a": noise[0], "size": noise[0], "volume": noise[0], "b": noise[1]}
    assert kept(columns, {"size": "clinical", "volume": "volume"}) == {"size", "volume", "b"}


def test_constant_columns_correlate_with_nothing(noise):
    assert kept({"a": np.full(300, 0.1), "b": np.full(300, 0.7), "c": noise[0]}) == {"a", "b", "c"}


def test_coefficients_are_in_own_units_and_lie_on_the_path(noise):
    design = design_of({"a": 1000 * noise[0] + 50, "copy": noise[0], "b": noise[1], "c": noise[2]})
    events = 1.5 * noise[0] + np.random.default_rng(1).logistic(size=300) > 0
    model = Lasso().fit(design, Binary(events))
    intercept, coefficients = model.linear_terms()
    assert coefficients[0] == pytest.approx(1.5e-3, rel=0.25)
    assert model.decision_function(design.values) == pytest.approx(intercept + design.values @ coefficients)
    assert model.candidates_.tolist() == [True, False, True, True]
    assert model.candidate_path.shape == (len(model.lambdas_), 3)
    assert np.array_equal(model.candidate_path[model.chosen_index_], coefficients[model.candidates_])
    assert model.warnings() == []

    sparser = Lasso(settings=Penalising(one_se=True)).fit(design, Binary(events))
    assert sparser.chosen_index_ == model.one_se_index_ < model.best_index_


def test_the_unseen_scores_use_the_same_options(noise):
    design, events = Design.of(noise[:3].T), noise[0] + noise[3] > 0
    spread = [
        Lasso(settings=Penalising(one_se=rule))
        .fit(design, Binary(events))
        .unseen_scores(design, Binary(events))
        .std()
        for rule in (0, 1)
    ]
    assert spread[1] < 0.9 * spread[0]


@pytest.mark.parametrize("column", [np.arange(40) % 2, np.where(np.arange(40) < 10, 0.1 + 0.2, 0.3)])
def test_without_signal_only_the_intercept_is_kept(column):
    design, events = Design.of(column[:, None]), np.arange(40) < 10
    model = Lasso().fit(design, Binary(events))
    assert model.decision_function(design.values) == pytest.approx(np.log(10 / 30))
    assert "kept no variable" in model.warnings()[0]
