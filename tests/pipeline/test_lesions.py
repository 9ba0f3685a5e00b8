"""A patient's rows stay together, and count as one patient."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, ndtr

from radiomics_core import api
from radiomics_core.base.errors import InputError
from radiomics_core.catalogue import view_of
from radiomics_core.cohort.cohort import External
from radiomics_core.evaluation.splits import Shuffles, bootstrap_rows
from radiomics_core.pipeline import resampling
from radiomics_core.pipeline.patients import Patients
from radiomics_core.targets.binary.appraisal import Appraisal
from radiomics_core.targets.binary.regression import wald_tests
from tests.made_up import QUICK, make_cohort, quick_result, with_columns, with_roles


def with_lesions(patients=50, features=20, effect=0.0, seed=0, own_outcomes=0.0):
    """One to five lesions each, much alike. A share of them has the other outcome than its patient."""
    cohort, rng = make_cohort(patients, features, effect=effect, seed=seed), np.random.default_rng([seed, 1])
    table = cohort.table.loc[cohort.table.index.repeat(rng.integers(1, 6, patients))].reset_index(drop=True)
    names = list(cohort.roles.radiomic)
    table[names] += rng.normal(0, 0.2, (len(table), features))
    events = (table.event == "yes") ^ (rng.random(len(table)) < own_outcomes)
    table = table.assign(
        whose=table.id,
        id=[f"row{number}" for number in rng.permutation(len(table))],
        event=pd.Categorical(np.where(events, "yes", "no")),
    )
    return with_roles(replace(cohort, table=table), patient="whose")


@given(st.integers(0, 10_000))
def test_no_split_sample_or_shuffle_parts_a_patient(seed):
    rng, cohort = np.random.default_rng(seed), with_lesions(30, 2, seed=seed, own_outcomes=0.2)
    moved = rng.random(len(cohort)) < 0.1
    patients = Patients.of(with_columns(cohort, scanner=cohort.table.scanner.mask(moved, "s0")))
    whose = patients.patient
    for split in [
        *resampling.repeated_splits(patients, 3, 2 / 3, seed),
        *resampling.k_folds(patients, 4, seed),
        *resampling.scanner_splits(patients),
    ]:
        assert len(split.validation) and len(split.training)
        assert not set(whose[split.training]) & set(whose[split.validation])

    copies = np.bincount(bootstrap_rows(patients.target.strata, whose, rng), minlength=len(whose))
    assert pd.Series(copies).groupby(whose).nunique().max() == 1
    assert pd.Series(copies).groupby(whose).first().sum() == 30

    rows = Shuffles(patients.scanner, whose).draw(rng)
    assert sorted(rows) == list(range(len(whose))) != rows.tolist()
    assert (patients.scanner[rows] == patients.scanner).all()
    assert pd.Series(whose[rows]).groupby(whose).nunique().max() == 1


@pytest.mark.parametrize(
    "analyse",
    {
        "recommended": lambda c: api.compare(
            c, models="recommended", predictors="radiomic", splits=3
        ).summary()["models"][0],
        "CSA": lambda c: api.select(c, population=6, generations=2, chance_band="never").summary(),
        "LASSO": lambda c: api.lasso(c, predictors="radiomic", bootstraps=4).summary(),
    }.items(),
    ids=lambda item: item[0],
)
def test_a_random_outcome_scores_one_half(analyse):
    aucs = pd.Series([analyse[1](with_lesions(seed=seed))["held_out_auc"] for seed in range(30)])
    assert abs(aucs.mean() - 0.5) < 3 * aucs.sem()
    ungrouped = [
        analyse[1](with_roles(with_lesions(seed=seed), patient=None))["held_out_auc"] for seed in range(5)
    ]
    assert np.mean(ungrouped) > 0.65


def test_clearance_is_seldom_fooled_and_still_finds_signal():
    def cleared(effect, count):
        cohorts = (with_lesions(60, effect=effect, seed=seed) for seed in range(count))
        return [api.clearance(cohort, half_splits=20, shuffles=39, workers=1) for cohort in cohorts]

    assert np.mean([result.cleared for result in cleared(0, 200)]) <= 0.05
    assert np.mean([result.beats_chance for result in cleared(1.5, 20)]) >= 0.8


def test_intervals_cover_the_truth_when_lesions_are_alike():
    """The risks are right by construction, and the AUC of scores 1 SD apart is known."""
    rng, patient, covered = np.random.default_rng(0), np.arange(60).repeat(4), []
    for _ in range(300):
        events = (rng.random(60) < 0.5)[patient]
        scores = (
            events - 0.5 + 0.95 * rng.normal(size=60)[patient] + (1 - 0.95**2) ** 0.5 * rng.normal(size=240)
        )
        appraisal = Appraisal.of(scores, events, 0.5, patient)
        truths = [
            (appraisal.auc, ndtr(0.5**0.5)),
            (appraisal.calibration.in_the_large, 0),
            (appraisal.calibration.slope, 1),
            (appraisal.cross_table.rates["sensitivity"], ndtr(0.5)),
        ]
        covered.append([estimate.low < truth < estimate.high for estimate, truth in truths])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 4, abs=0.035)


def test_wald_intervals_agree_with_the_cluster_sandwich():
    rng, patient = np.random.default_rng(1), np.arange(1000).repeat(3)
    values = rng.normal(size=(1000, 2))[patient]
    events = rng.random(1000)[patient] < expit(values[:, 0])
    peer = sm.Logit(events * 1, sm.add_constant(values)).fit(
        disp=False, cov_type="cluster", cov_kwds={"groups": patient}
    )
    ours = np.array([[test.low, test.high] for test in wald_tests(values, events, patient)])
    np.testing.assert_allclose(np.diff(ours), np.diff(peer.conf_int()[1:]), rtol=0.05)


def test_copies_of_patients_change_no_test_between_groups():
    cohort = make_cohort(80, rates=(0.3, 0.6))
    table = pd.concat(
        [cohort.table.assign(whose=cohort.ids, id=cohort.ids + copy) for copy in "abc"], ignore_index=True
    )
    both = cohort, with_roles(replace(cohort, table=table), patient="whose")
    tables = [[row.p_value for row in api.baseline(own).characteristics] for own in both]
    assert tables[0] == tables[1]
    once, thrice = (api.harmonise(own) for own in both)
    assert once.event_rate_p_value == thrice.event_rate_p_value
    assert once.evidence["none"].q_values.tolist() == thrice.evidence["none"].q_values.tolist()


@pytest.mark.parametrize("name", QUICK)
def test_counts_say_lesions_and_patients(name):
    cohort = with_lesions(60, 4, effect=1, own_outcomes=0.1)
    result = quick_result(name, cohort)
    assert (result.summary()["patients"], result.summary()["lesions"]) == (60, len(cohort))
    assert f"{len(cohort)} lesions of 60 patients" in str(view_of(result).blocks)


def test_minimums_count_patients():
    with pytest.raises(InputError, match="No scanner has the 8 patients"):
        api.compare(with_lesions(12))


def test_another_lesion_of_a_development_patient_validates_nothing():
    cohort = with_lesions(90, 4, effect=1)
    later = cohort.table.whose.duplicated() | (cohort.table.whose >= "p0060")
    cohort = with_columns(cohort, part=pd.Categorical(np.where(later, "new", "old")))
    cohort = with_roles(cohort, external=External(column="part", level="new"))
    result = api.validate(api.fit(cohort, outer_folds=2).model, cohort)
    assert result.population.patients == 30
    assert "lesions of 30 patients" in view_of(result).blocks[2].text
