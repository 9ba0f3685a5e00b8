import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from radiomics_core import api
from radiomics_core.evaluation.splits import random_stream, stratified_splits
from radiomics_core.models.design import Design
from radiomics_core.selection.clearance import HalfSplits
from radiomics_core.solvers.screening import replication
from radiomics_core.targets.binary.target import Binary
from radiomics_core.views.clearance import verdict
from tests.made_up import make_cohort, with_columns, with_shuffled_outcome


@given(st.integers(0, 10_000))
def test_half_splits_equal_numpy(seed):
    events = np.arange(50) % 3 == 0
    design = Design.of(np.random.default_rng(seed).normal(size=(50, 15)) * 1e6 + 1e9)
    halves = HalfSplits(design, Binary(events), 3, seed).observed()
    masks = stratified_splits(events, design.scanner, design.patient, 3, 0.5, random_stream(seed, "halves"))
    for mask, figures in zip(masks, replication(*halves, 0.2).T, strict=True):
        first, second = (np.corrcoef(events[rows], design.values[rows].T)[0, 1:] for rows in (mask, ~mask))
        taken = np.abs(first) > 0.2
        rp = np.corrcoef(first[taken], second[taken])[0, 1] if taken.sum() >= 3 else np.nan
        replicated = (np.sign(first) * second)[taken].sum() / max(1, taken.sum())
        np.testing.assert_allclose(figures, [taken.sum(), rp, replicated], atol=1e-4)


def test_noise_is_seldom_cleared_and_p_values_are_spread_out():
    cohort = make_cohort(100, 40, rates=(0.15, 0.7))
    results = [api.clearance(with_shuffled_outcome(cohort, seed), half_splits=20) for seed in range(40)]
    assert sum(result.cleared for result in results) <= 4
    assert np.mean([result.p_value for result in results]) == pytest.approx(0.5, abs=0.14)


def test_too_few_features_gives_no_mean_and_says_so():
    result = api.clearance(make_cohort(400, 5, effect=0))
    assert result.summary()["mean_rp"] is None
    assert "too few features" in verdict(result).text


def test_signal_that_points_one_way_beats_chance_without_the_published_rule():
    cohort = make_cohort(200, 20)
    events, rng = (cohort.table.event == "yes").to_numpy(), np.random.default_rng(0)
    result = api.clearance(
        with_columns(cohort, **{f: rng.normal(size=200) + events for f in cohort.roles.radiomic})
    )
    assert (result.beats_chance, result.meets_published_rule, result.cleared) == (True, False, False)
    assert "sign of signal" in verdict(result).text
