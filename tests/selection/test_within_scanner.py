"""The scanners' event rates differ, so a feature can predict the outcome just by marking the scanner."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from radiomics_core import api
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.published import published_builder
from radiomics_core.pipeline.recipe import Recipe
from tests.made_up import make_cohort, with_columns

MARKERS = [f"f{index:02}" for index in range(1, 9)]


@pytest.fixture(scope="module")
def cohort():
    """f00 tells the outcomes apart on each scanner, with an AUC of 0.75; the markers only tell the scanner."""
    cohort, rng = make_cohort(400, 12, rates=(0.1, 0.9)), np.random.default_rng(1)
    events, on_s1 = cohort.table.event == "yes", cohort.scanners == "s1"
    markers = {name: 2 * on_s1 + rng.normal(size=400) for name in MARKERS}
    noise = {name: rng.normal(size=400) for name in ("f09", "f10", "f11")}
    return with_columns(cohort, f00=0.95 * events + rng.normal(size=400), **markers, **noise)


def test_the_screen_puts_the_true_feature_before_those_that_mark_the_scanner(cohort):
    assert api.screen(cohort, harmonisation="none", max_screened=1).selected == ["f00"]
    result = api.compare(cohort, harmonisation="none", models="logistic", predictors="radiomic", splits=10)
    assert result.contenders[0].performance.held_out().value == pytest.approx(0.75, abs=0.06)


def test_clonal_selection_keeps_the_true_feature_as_a_candidate(cohort):
    settings = {"predictors": "radiomic", "max_candidates": 3, "generations": 1, "population": 4}
    result = api.select(cohort, harmonisation="none", model="logistic", search_only=True, **settings)
    assert "f00" in result.trace.population_share


def test_as_published_the_screen_ranks_by_overall_auc(cohort):
    recipe = Recipe(harmonisation="none", model="logistic", predictors="radiomic")
    used = published_builder(recipe, Patients.of(cohort)).fit(recipe).variables_used()
    assert len(used) == 2
    assert set(used) <= set(MARKERS)


def test_as_published_the_scanner_alone_gets_the_auc_that_it_earns(cohort):
    result = api.compare(cohort, predictors="scanner", splits=10, as_published=True)
    earned = roc_auc_score(cohort.table.event == "yes", cohort.scanners == "s1")
    assert result.contenders[0].as_published.held_out().value == pytest.approx(earned, abs=0.02)
