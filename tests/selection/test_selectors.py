import json

import numpy as np
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import scale

from radiomics_core import api
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models.design import Design
from radiomics_core.pipeline.builder import Builder
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.selection.backward import p_values
from radiomics_core.selection.csa import clone_counts
from radiomics_core.selection.screen import rank_features
from radiomics_core.targets.binary.target import Binary
from tests.made_up import make_cohort, with_columns, with_roles


def test_clone_counts_are_the_published_ones():
    assert clone_counts(8, 0.5, 1).tolist() == [8, 4, 3, 2]
    assert clone_counts(100, 0.3, 1).sum() == 400


def test_default_search_scores_40100_individuals_and_never_falls():
    result = api.select(make_cohort(40, 6), search_only=True)
    assert result.trace.evaluations == 40_100
    assert len(result.trace.best) == 101
    assert (np.diff(result.trace.best) >= 0).all()
    assert -3 <= next(iter(result.trace.tuning.values())) <= 6


def test_tie_goes_to_fewer_variables():
    cohort = make_cohort(60, 5, effect=50)
    result = api.select(cohort, model="logistic", predictors="radiomic", generations=5, search_only=True)
    assert result.search_auc == 1
    assert len(result.selected) == 1


def test_many_features_are_cut_to_twenty_candidates():
    result = api.select(make_cohort(100, 60), generations=1, search_only=True)
    assert len(result.trace.population_share) == 20 + 3
    assert {"f00", "f01", "age", "stage", "volume"} <= set(result.trace.population_share)


@given(st.integers(0, 10_000), st.integers(1, 4))
def test_screen_equals_a_plain_loop(seed, scanners):
    rng = np.random.default_rng(seed)
    events, subsets = np.arange(45) % 3 == 0, rng.random((6, 45)) < 0.7
    values = (rng.normal(size=(45, 8)) + rng.normal(size=(45, 1)) * 1.5 + events[:, None]).round(1)
    scanner = rng.integers(0, scanners, 45)
    pairs = np.outer(events, ~events) & np.equal.outer(scanner, scanner)
    wins = [(1 + np.sign(np.subtract.outer(column, column))) / 2 for column in values.T]
    aucs = np.array([[won[pairs & np.outer(rows, rows)].mean() for won in wins] for rows in subsets])
    medians, kept = np.median(np.maximum(aucs, 1 - aucs), axis=0), []
    ranking = rank_features(Design.of(values, scanner), Binary(events), subsets, 0.6, 0.7)
    np.testing.assert_allclose(ranking.aucs, medians[ranking.variables])
    for index in ranking.variables[ranking.aucs > 0.6]:
        if all(abs(np.corrcoef(values[:, index], values[:, other])[0, 1]) <= 0.7 for other in kept):
            kept.append(index)
    assert ranking.kept.tolist() == kept
    assert (np.diff(ranking.aucs) <= 0).all()


def test_screen_explains_what_it_dropped_and_settles_ties_by_name():
    cohort = make_cohort()
    cohort = with_roles(
        with_columns(cohort, twin=cohort.table.f00), radiomic=("twin", *cohort.roles.radiomic)
    )
    twin = next(row for row in api.screen(cohort).features if row.feature == "twin")
    assert (twin.kept, twin.displaced_by, twin.correlation) == (False, "f00", pytest.approx(1))


def test_logistic_regression_takes_only_the_best_two_features():
    builder = Builder(Recipe(), Patients.of(make_cohort()))
    recipe = Recipe(min_auc=0.5, predictors="radiomic")
    assert builder.fit(recipe).variables_used() == ["f00", "f01"]
    assert len(builder.fit(recipe.replace(model="naive-bayes")).variables_used()) == 12


def test_forward_selection_equals_scikit_learn():
    recipe = Recipe(selector="forward", predictors="radiomic")
    builder = Builder(recipe, Patients.of(make_cohort(150, 8, rates=(0.4,))))
    design, target = builder.training.candidates("radiomic"), builder.target
    folds = PredefinedSplit(design.folds(target, 5, random_stream(0, "search folds")))
    peer = SequentialFeatureSelector(LogisticRegression(tol=1e-10), tol=1e-9, scoring="roc_auc", cv=folds)
    assert (
        builder.select(recipe).chosen_.tolist()
        == peer.fit(scale(design.values), target.events).get_support().tolist()
    )


def test_backward_elimination_equals_r(shared):
    reference = json.loads((shared / "reference/values.json").read_text())["backward"]
    cohort = api.load(
        shared / "data/cohorts/head_neck_opc_hn1_ct.csv", outcome="death_3y", external={"split": "external"}
    )
    names = list(reference["univariable_p"])
    cohort = with_roles(cohort, clinical=tuple(names[:2]), radiomic=tuple(names[2:]), volume=None)
    recipe = Recipe(selector="backward", harmonisation="none", variation_filter=False)
    builder = Builder(recipe, Patients.of(cohort.development().with_known_outcome()))
    design, target = builder.training.design, builder.target
    position = {variable.name: index for index, variable in enumerate(design.variables)}
    alone = {name: p_values(design, target, [position[name]])[0] for name in names}
    assert alone == pytest.approx(reference["univariable_p"], rel=1e-4)
    kept = builder.fit(recipe).variables_used()
    together = dict(zip(kept, p_values(design, target, [position[name] for name in kept]), strict=True))
    assert together == pytest.approx(reference["kept"], rel=1e-4)


def test_a_category_is_tested_as_a_block():
    cohort = make_cohort()
    builder = Builder(Recipe(), Patients.of(cohort))
    table = cohort.table.assign(y=(cohort.table.event == "yes") * 1)
    gain = smf.logit("y ~ age + stage", table).fit(disp=0).llf - smf.logit("y ~ age", table).fit(disp=0).llf
    tests = p_values(builder.training.candidates("clinical"), builder.target, [0, 1])
    assert tests[1] == pytest.approx(stats.chi2.sf(2 * gain, 2), rel=1e-6)


def test_backward_elimination_can_split_at_the_median():
    cohort = make_cohort(200)
    rng, events = np.random.default_rng(1), (cohort.table.event == "yes").to_numpy()
    step = np.where(events ^ (rng.random(200) < 0.15), 1, -1) * rng.lognormal(0, 3, 200)
    settings = {"selector": "backward", "model": "logistic", "predictors": "clinical", "median_splits": True}
    result = api.select(with_columns(cohort, age=step), **settings)
    assert "above" in result.terms[0].unit
    assert result.held_out.held_out().value > 0.7


def test_backward_elimination_says_when_the_events_cannot_support_all_entrants():
    result = api.select(make_cohort(40, 60), selector="backward", model="logistic", search_only=True)
    assert any("than the events can support" in note for note in result.notes)
