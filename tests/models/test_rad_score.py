import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from radiomics_core import api
from radiomics_core.cohort.ordering import ranks_of
from radiomics_core.models import shrinkage
from radiomics_core.pipeline.builder import Builder
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.targets.binary.target import Binary
from tests.made_up import make_cohort, with_columns


def fitted(cohort, **settings):
    recipe = Recipe(model="rad-score", **settings)
    return Builder(recipe, Patients.of(cohort)).fit(recipe)


def coefficients(stage):
    columns = [column for variable in stage.training.variables for column in variable.columns]
    return pd.Series(stage.model.coefficients_, columns)


@pytest.mark.parametrize(
    ("name", "levels", "ranks"),
    [
        ("x", "T1a T1b T2 T4 Tis TX", [1, 2, 3, 4, 0, None]),
        ("x", "IVA I II III IVB unknown", [3, 0, 1, 2, 4, None]),
        ("x", "ypN0 ypN2 ypN1", [0, 2, 1]),
        ("ECOG", "0 1 2-3", [0, 1, 2]),
        ("Gleason", "3+3 4+3 3+4 4+5", [0, 2, 1, 3]),
        ("ECOG", "2:limited 0-active 1(restricted)", [2, 0, 1]),
        ("risk", "high intermediate low", [2, 1, 0]),
        ("histology", "1 2 3", None),
        ("site", "larynx oropharynx oral", None),
        ("arm", "A B C", None),
        ("x", "T1 T2", None),
    ],
)
def test_only_recognised_scales_have_an_order(name, levels, ranks):
    assert ranks_of(name, tuple(levels.split())) == (ranks and tuple(ranks))


def test_the_penalised_fit_equals_scikit_learn():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(80, 5))
    events = rng.random(80) < expit(3 * values[:, 0])
    beta, _ = Binary(events).ridge(values, np.full(5, 2.0), np.zeros(80))
    peer = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10).fit(values, events)
    np.testing.assert_allclose(beta, peer.coef_[0], atol=1e-5)


@pytest.mark.parametrize("shape", [(30, 6), (8, 20)])
def test_the_posterior_mean_equals_averaging_every_prior_by_hand(shape, monkeypatch):
    monkeypatch.setattr(shrinkage, "_MOST_OF_FEW", 1)
    rng = np.random.default_rng(1)
    columns = rng.normal(size=shape)
    residuals, (rows, count) = rng.normal(size=len(columns)) + 0.4 * columns[:, 0], shape
    many, one = shrinkage._TOTAL_SDS, shrinkage._SINGLE_SDS
    priors = [((1 - shrinkage._MANY) / 2, np.zeros(count))]
    priors += [(shrinkage._MANY / len(many), np.full(count, sd**2 / 7)) for sd in many]
    priors += [
        ((1 - shrinkage._MANY) / 2 / len(one) / count, sd**2 * row) for sd in one for row in np.eye(count)
    ]
    weights, means = [], []
    for mass, variances in priors:
        covariance = np.eye(rows) + columns * variances @ columns.T
        weights.append(mass * stats.multivariate_normal(cov=covariance).pdf(residuals))
        means.append(variances * (np.linalg.solve(covariance, residuals) @ columns))
    found, _ = shrinkage.posterior_mean(columns, residuals, 7)
    np.testing.assert_allclose(found, np.average(means, axis=0, weights=weights), atol=1e-10)


def test_it_recovers_the_true_risks_of_a_large_cohort():
    cohort, rng = make_cohort(4000, 8, rates=(0.4,), effect=0), np.random.default_rng(2)
    table = cohort.table
    truth = (
        0.08 * (table.age - 60)
        + 0.5 * table.stage.cat.codes
        + stats.zscore(table.f00)
        - stats.zscore(table.f01)
    )
    cohort = with_columns(
        cohort, event=pd.Categorical(np.where(rng.random(4000) < expit(truth), "yes", "no"))
    )
    stage = fitted(cohort)
    line = stats.linregress(stage.model.decision_function(stage.training.values), truth)
    assert (line.slope, line.intercept) == pytest.approx((1, 0), abs=0.08)
    assert line.rvalue > 0.985


def test_stages_are_a_trend_unless_the_user_says_otherwise():
    cohort = make_cohort(600, effect=0)
    middle = (cohort.table.stage == "II") ^ (np.random.default_rng(0).random(600) < 0.2)
    cohort = with_columns(cohort, event=pd.Categorical(np.where(middle, "yes", "no")))
    trend = coefficients(fitted(cohort, predictors="clinical"))
    assert trend["stage: III"] == pytest.approx(2 * trend["stage: II"])
    free = coefficients(fitted(cohort, predictors="clinical", unordered="stage"))
    assert free["stage: II"] > 2 > abs(free["stage: III"]) + 1.5


def test_the_reference_level_changes_no_score():
    cohort = make_cohort()
    stage = cohort.table.stage.mask(cohort.table.index % 7 == 0)
    scores = []
    for levels in ["I", "II", "III"], ["III", "I", "II"]:
        own = fitted(with_columns(cohort, stage=stage.cat.reorder_categories(levels)))
        scores.append(own.model.decision_function(own.training.values))
    np.testing.assert_allclose(*scores, atol=1e-6)


def test_a_volume_that_is_not_positive_takes_normal_scores():
    cohort = make_cohort(300)
    volume = stats.zscore(cohort.table.volume + 2 * (cohort.table.event == "yes"))
    stage = fitted(with_columns(cohort, volume=volume), predictors="volume")
    assert stage.model.is_ranked_.all() and not stage.model.is_logged_.any()
    assert stats.spearmanr(stage.model.decision_function(stage.training.values), volume).statistic > 0.99


def test_features_of_noise_hardly_make_it_worse():
    gains = []
    for seed in range(10):
        cohort = make_cohort(150, 100, effect=0, seed=seed)
        cohort = with_columns(cohort, age=cohort.table.age + 10 * (cohort.table.event == "yes"))
        sets = ("clinical+volume", "combined")
        gains.append(api.compare(cohort, models="rad-score", predictors=sets, splits=10).radiomics_gain.value)
    assert -0.015 < np.mean(gains) < 0.01


def test_a_strong_feature_does_not_hide_the_next():
    cohort = make_cohort(300, 100, rates=(0.4,), effect=0)
    events = cohort.table.event == "yes"
    f00, f01 = stats.zscore(cohort.table[["f00", "f01"]]).T
    weights = coefficients(fitted(with_columns(cohort, f00=f00 + 2 * events, f01=f01 + 1.2 * events)))
    assert weights.f00 > weights.f01 > 0.5


def test_an_unknown_unordered_variable_is_refused():
    with pytest.raises(api.InputError, match="stag is not a clinical variable"):
        api.compare(make_cohort(), unordered="stag")


def test_a_short_score_keeps_the_features_that_matter():
    used = fitted(make_cohort(400, 40), rad_score_terms=2).variables_used()
    assert used == ["age", "stage", "volume", "f00", "f01"]


def test_it_is_the_default_of_fit_unless_a_selector_is_named():
    cohort = make_cohort()
    assert api.fit(cohort, outer_folds=2).settings.model == "rad-score"
    assert api.fit(cohort, outer_folds=2, selector="screen").settings.model == "logistic"


@pytest.mark.parametrize(
    ("file", "outcome", "baseline", "combined"),
    [
        ("nsclc_radiogenomics_ct.csv", "recurrence", 0.63, 0.67),
        ("head_neck_opc_hn1_ct.csv", "death_3y", 0.785, 0.785),
    ],
)
def test_the_real_cohorts(shared, file, outcome, baseline, combined):
    cohort = api.load(shared / "data/cohorts" / file, outcome=outcome)
    gain = api.compare(cohort, models="rad-score").summary()["radiomics_gain"]
    assert gain["baseline_auc"] > baseline and gain["held_out_auc"] > combined
