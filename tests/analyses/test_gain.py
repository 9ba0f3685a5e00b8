"""The verdict has power, is seldom fooled, and rules out only what the data rule out."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import zscore
from sklearn.metrics import roc_auc_score

from benchmarks.verdict import generated
from radiomics_core import api
from radiomics_core.analyses.direct_test import DirectTest
from radiomics_core.analyses.study import Study
from radiomics_core.catalogue import view_of
from radiomics_core.pipeline.recipe import PreparationSettings
from tests.made_up import make_cohort, with_columns, with_roles
from tests.pipeline.test_lesions import with_lesions

TRUE_GAIN_OF_005 = 0.57  # as `benchmarks.verdict.size_for_true_gain` finds


def p_value(cohort):
    return DirectTest.of(Study.of(cohort, PreparationSettings()), 0).p_value


def with_effect(seed, effect):
    """Three features follow the volume, and one the age."""
    cohort, rng = make_cohort(200, 10, effect=0, seed=seed), np.random.default_rng([seed, 7])
    table = cohort.table
    followers = {
        f"f0{index}": table.volume ** (index - 4) * rng.lognormal(0, 0.2, 200) for index in (5, 6, 7)
    }
    events = rng.random(200) < expit(effect(table) - 1)
    event = pd.Categorical(np.where(events, "yes", "no"))
    return with_columns(
        cohort, **followers, f08=np.exp(table.age / 10 + rng.normal(0, 0.3, 200)), event=event
    )


def test_the_test_is_not_fooled_by_the_shape_of_the_baseline():
    nulls = [
        lambda t: 0.8 * zscore(t.volume),
        lambda t: 2.0 * (t.volume > 1.5),
        lambda t: 1.5 * (t.stage == "II") + 1.0 * (t.scanner == "s0"),
        lambda t: 0.1 * (t.age - 60),
    ]
    assert np.mean([p_value(with_effect(seed, nulls[seed % 4])) < 0.05 for seed in range(300)]) < 0.08


def test_it_finds_a_planted_feature():
    def planted(table):
        return np.log(table.volume) + np.log(2) * table.groupby("scanner").f00.transform(zscore)

    assert np.mean([p_value(with_effect(seed, planted)) < 0.05 for seed in range(40)]) > 0.75


def test_a_centre_beside_the_scanner_is_not_credited_to_the_features():
    def at_two_centres(seed):
        second = np.arange(200) >= 100
        cohort = with_effect(seed, lambda table: 2.0 * second)
        cohort = with_columns(cohort, centre=np.where(second, "B", "A"), f00=cohort.table.f00 + 4 * second)
        return with_roles(cohort, ignored=("centre",))

    assert np.mean([p_value(at_two_centres(seed)) < 0.05 for seed in range(40)]) <= 0.125
    assert p_value(with_roles(at_two_centres(0), ignored=())) < 0.01
    assert "also allows for centre" in view_of(api.compare(at_two_centres(0), splits=3)).blocks[0].text


def test_a_copy_of_the_volume_earns_nothing_where_the_volume_is_missing():
    def with_gaps(seed):
        cohort = with_effect(seed, lambda table: 2 * np.log(table.volume))
        volume = cohort.table.volume
        return with_columns(cohort, f09=1.02 * volume, volume=volume.mask(volume.index % 5 < 2))

    assert np.mean([p_value(with_gaps(seed)) < 0.05 for seed in range(40)]) <= 0.125


def test_lesions_do_not_fool_it():
    assert np.mean([p_value(with_lesions(seed=seed)) < 0.05 for seed in range(100)]) < 0.09


def verdicts(patients, carriers, size, count):
    rng, quick = (
        np.random.default_rng(0),
        {"models": "rad-score", "predictors": ["clinical", "combined"], "splits": 8},
    )
    return Counter(
        api.compare(generated(patients, carriers, size, rng)[0], **quick).gain.verdict for _ in range(count)
    )


def test_a_large_null_cohort_rules_out_a_useful_gain():
    assert verdicts(2000, 1, 0, 25)["no-useful-gain"] >= 20


@pytest.mark.parametrize("carriers", [1, 100])
def test_a_true_gain_is_seldom_ruled_out_where_the_score_is_shrunk_to_nothing(carriers):
    assert verdicts(300, carriers, TRUE_GAIN_OF_005, 40)["no-useful-gain"] <= 2


def test_a_u_shape_is_not_ruled_out():
    rng = np.random.default_rng(0)
    cohort, age, _ = generated(2000, 1, 0, rng)
    events = rng.random(2000) < expit(0.7 * age + 0.6 * cohort.table.f000**2 - 1.5)
    cohort = with_columns(cohort, event=pd.Categorical(np.where(events, "yes", "no")))
    gain = api.compare(cohort, models="rad-score", splits=5).gain
    assert gain.bends and gain.verdict != "no-useful-gain"


def test_a_shrunken_score_does_not_make_a_real_gain_too_small_to_matter():
    rng = np.random.default_rng(0)
    results = [api.compare(generated(600, 100, 0.8, rng)[0], models="rad-score", splits=10) for _ in range(5)]
    assert not any("too small" in view_of(result).blocks[0].text for result in results)


def test_an_inconclusive_verdict_says_how_many_patients_would_settle_it():
    result = api.compare(generated(100, 1, 0, np.random.default_rng(1))[0], models="rad-score", splits=20)
    gain = result.summary()["radiomics_gain"]
    assert gain["verdict"] == "inconclusive"
    assert f"Roughly {gain['patients_needed']:,} patients" in view_of(result).blocks[0].text
    assert 400 < gain["patients_needed"] < 4000


def test_the_verdict_does_not_depend_on_the_models_listed():
    cohort = make_cohort()
    choices = [{}, {"models": "lasso"}, {"models": ["naive-bayes", "logistic"], "selector": "backward"}]
    results = [api.compare(cohort, splits=4, **choice) for choice in choices]
    assert len({view_of(result).blocks[0].text for result in results}) == 1
    assert results[0].summary()["radiomics_gain"] == results[2].summary()["radiomics_gain"]
    assert {row["model"] for row in results[1].summary()["models"][1:]} == {"lasso"}


def test_with_less_of_a_baseline_the_sentence_says_so():
    cohort = with_roles(make_cohort(200), clinical=())
    assert view_of(api.compare(cohort, splits=10)).blocks[0].text.startswith("Radiomics adds to volume (p")
    alone = api.compare(with_roles(cohort, volume=None), splits=10)
    assert alone.summary()["radiomics_gain"] is None
    assert view_of(alone).blocks[0].text.startswith("The features predict the outcome better than chance (p")


def test_held_out_scores_give_back_the_auc_and_are_never_shared():
    cohort = make_cohort()
    cohort = type(cohort)(cohort.table[::-1].reset_index(drop=True), cohort.roles)
    result = api.compare(cohort, models="logistic", folds=5)
    table, row = result.table(), result.summary()["models"][-1]
    assert table.id.tolist() == cohort.ids.tolist()
    assert roc_auc_score(table.outcome, table["logistic: combined"]) == pytest.approx(row["pooled_auc"])
    assert "p0119" in str(view_of(result).blocks) and "p0119" not in api.report(result).html()


def test_many_modest_features_add(shared):
    cohort = api.load(shared / "cases/tables/many_modest_features.csv.gz")
    gain = api.compare(cohort, models="rad-score", splits=30).summary()["radiomics_gain"]
    assert (gain["verdict"], gain["value"]) == ("adds", pytest.approx(0.12, abs=0.015))
