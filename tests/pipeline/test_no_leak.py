"""Nothing learns from the patients it is scored on."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from radiomics_core import api
from radiomics_core.cohort.cohort import External
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.models import MODELS
from radiomics_core.pipeline import resampling
from radiomics_core.pipeline.patients import Column, Patients
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.selection import SELECTORS
from radiomics_core.targets.binary.target import Binary
from tests.made_up import make_cohort, with_columns, with_roles, with_shuffled_outcome

SMALL_SEARCH = {"population": 10, "generations": 3}
RECIPES = [
    *({"harmonisation": name} for name in HARMONISERS.labels),
    {"harmonisation": "combat", "covariates": ("age", "stage"), "reference_scanner": "s0"},
    *({"selector": name, "model": "svm-rbf", **SMALL_SEARCH} for name in SELECTORS.labels),
    {"selector": "backward", "median_splits": True, "cutoff": "sensitivity"},
    *({"model": name} for name in MODELS.labels),
]


def scrambled(patients, rows):
    rng, changed = np.random.default_rng(9), np.isin(patients.patient, rows)
    return replace(
        patients,
        radiomic=np.where(changed[:, None], rng.normal(50, 30, patients.radiomic.shape), patients.radiomic),
        clinical={
            name: Column(np.where(changed, np.nan, column.values), column.levels)
            for name, column in patients.clinical.items()
        },
        outcome=Binary(patients.target.events ^ changed),
    )


@pytest.mark.parametrize("settings", RECIPES, ids=str)
def test_held_out_patients_change_nothing_that_was_fitted(settings):
    """One held-out patient is left alone as a probe: any leak from the others would move that score."""
    patients, recipe = Patients.of(make_cohort(missing=0.05)), Recipe(**settings)
    split = resampling.repeated_splits(patients, 1, 2 / 3, 0)[0]
    (before,) = resampling.run_split(patients, [recipe], split)
    (after,) = resampling.run_split(scrambled(patients, split.validation[1:]), [recipe], split)
    assert after.variables == before.variables
    assert after.training == before.training  # includes the cut-off's sensitivity
    assert after.scores[0] == pytest.approx(before.scores[0], abs=1e-12)
    assert after.scores[1:].tolist() != before.scores[1:].tolist()


def compared(**settings):
    return lambda cohort: api.compare(cohort, predictors=("combined",), splits=3, **settings).summary()[
        "models"
    ][0]


def selected(**settings):
    return lambda cohort: api.select(cohort, chance_band="never", **SMALL_SEARCH, **settings).summary()


@pytest.mark.parametrize(
    "analyse",
    {
        "screen, logistic": compared(models=("logistic",)),
        "screen, Bayes, ComBat": compared(models=("naive-bayes",), harmonisation="combat"),
        "screen, forest": compared(models=("random-forest",)),
        "forest, not harmonised": compared(models=("random-forest",), harmonisation="none"),
        "recommended": compared(models=("recommended",)),
        "CSA": selected(),
        "forward": selected(selector="forward", model="logistic"),
        "backward": selected(selector="backward"),
        "LASSO": lambda cohort: api.lasso(cohort, bootstraps=8).summary(),
    }.items(),
    ids=lambda item: item[0],
)
def test_shuffled_outcomes_give_chance_although_event_rates_differ_by_scanner(analyse):
    cohort = make_cohort(120, 40, rates=(0.15, 0.5, 0.8))
    aucs = [analyse[1](with_shuffled_outcome(cohort, seed))["held_out_auc"] for seed in range(60)]
    assert abs(np.mean(aucs) - 0.5) < 3 * np.std(aucs, ddof=1) / np.sqrt(len(aucs))


def test_forest_gives_chance_on_the_six_centres_with_shuffled_outcomes(shared):
    cohort = api.load(shared / "data/cohorts/nsclc_six_centres_ct.csv.gz", outcome="surv2yr")
    cohort = with_roles(cohort, radiomic=cohort.roles.radiomic[::10])
    analyse = compared(models=("random-forest",), selector="none")
    rows = pd.DataFrame([analyse(with_shuffled_outcome(cohort, seed)) for seed in range(20)])
    assert abs(rows.held_out_auc.mean() - 0.5) < 3 * rows.held_out_auc.sem()
    assert rows.overall_auc.mean() > 0.55  # what recognising the hospital would have earned


def test_the_published_procedure_is_optimistic_on_noise():
    analyse = compared(models=("naive-bayes",), as_published=True)
    rows = pd.DataFrame([analyse(make_cohort(80, 100, effect=0, seed=seed)) for seed in range(8)])
    assert rows.as_published_auc.mean() > 0.65
    assert rows.held_out_auc.mean() < 0.58


def test_external_patients_take_no_part():
    cohort = make_cohort(160)
    cohort = with_columns(cohort, part=pd.Categorical(["new"] * 40 + ["old"] * 120))
    cohort = with_roles(cohort, external=External(column="part", level="new"))
    changed = with_columns(cohort, f00=cohort.table.f00.mask(cohort.table.part == "new", 99.0))
    for analyse in api.harmonise, api.clearance, api.screen, lambda cohort: api.compare(cohort, splits=3):
        assert analyse(changed).model_dump_json() == analyse(cohort).model_dump_json()
        assert analyse(cohort).population.patients == 120


def test_a_scanner_left_out_is_harmonised_without_its_outcomes():
    patients = Patients.of(make_cohort(rates=(0.3, 0.4, 0.5)))
    split = resampling.scanner_splits(patients)[0]
    flipped = replace(patients, outcome=Binary(patients.target.events ^ (patients.scanner == 0)))
    shifted = replace(patients, radiomic=patients.radiomic + 100 * (patients.scanner == 0)[:, None])
    scores = [
        resampling.run_split(version, [Recipe()], split)[0].scores for version in (patients, flipped, shifted)
    ]
    np.testing.assert_allclose(scores[1:], [scores[0]] * 2, atol=1e-9)


def test_pooled_small_scanners_earn_nothing_by_being_recognised():
    cohort, rng = make_cohort(420, rates=(0.5,), effect=0), np.random.default_rng(0)
    scanner, offset = np.arange(420) % 60, rng.normal(size=60)
    cohort = with_columns(
        cohort,
        scanner=pd.Categorical(scanner.astype(str)),
        f00=offset[scanner] + rng.normal(0, 0.1, 420),
        event=pd.Categorical(np.where(2 * offset[scanner] + rng.logistic(size=420) > 0, "yes", "no")),
    )
    settings = {"models": "logistic", "predictors": "radiomic", "selector": "none"}
    row = api.compare(cohort, pool_small_scanners=True, **settings).summary()["models"][0]
    assert row["overall_auc"] > 0.75
    assert row["held_out_auc"] == pytest.approx(0.5, abs=0.1)
