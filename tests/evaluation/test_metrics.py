import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score, roc_curve
from statsmodels.stats.multitest import multipletests

from radiomics_core.evaluation.differences import benjamini_hochberg, holm, resampled_mean
from radiomics_core.evaluation.splits import Shuffles, stratified_folds, stratified_splits
from radiomics_core.solvers.thresholds import assess, best_cutoff, grouped_roc

seeds = st.integers(0, 10_000)


def tied_scores(seed, patients=60):
    rng = np.random.default_rng(seed)
    events = np.arange(patients) % 4 == 0
    return (rng.integers(0, 8, patients) + events).astype(float), events, np.arange(patients) % 3


@given(seeds)
def test_within_scanner_auc_weights_each_scanner_by_its_pairs(seed):
    scores, events, groups = (part[:53] for part in tied_scores(seed))
    parts = [groups == group for group in range(3)]
    pairs = [events[part].sum() * (~events[part]).sum() for part in parts]
    expected = np.average([roc_auc_score(events[part], scores[part]) for part in parts], weights=pairs)
    within, overall, *_ = assess(scores, events, groups, 0.0)
    assert (within, overall) == pytest.approx((expected, roc_auc_score(events, scores)))
    grid = np.linspace(0, 1, 4001)
    assert np.trapezoid(grouped_roc(scores, events, groups, grid), grid) == pytest.approx(expected, abs=1e-3)


def test_auc_is_never_flipped_and_a_constant_score_is_half():
    _, events, groups = tied_scores(0)
    assert assess(-events.astype(float), events, groups, 0.0)[0] == 0
    constant = np.ones(len(events))
    assert assess(constant, events, groups, best_cutoff(constant, events, 0.0)).tolist() == [
        0.5,
        0.5,
        1,
        0,
        0.25,
    ]


@given(seeds)
def test_cutoffs_equal_those_read_off_scikit_learns_curve(seed):
    scores, events, groups = tied_scores(seed)
    false, true, _ = (part[1:] for part in roc_curve(events, scores, drop_intermediate=False))
    youden = np.flatnonzero(np.isclose(true - false, (true - false).max()))[-1]
    for rule, point in (0.0, youden), (0.9, np.argmax(true >= 0.9)):
        cutoff = best_cutoff(scores, events, rule)
        assert assess(scores, events, groups, cutoff)[2:4] == pytest.approx([true[point], 1 - false[point]])


def test_cutoff_lies_midway_between_adjacent_scores():
    assert best_cutoff(np.array([1.0, 2, 6, 7]), np.array([False, False, True, True]), 0.0) == 4


def test_corrected_resampled_t_widens_the_ordinary_one():
    values = np.array([0.02, -0.01, 0.05, 0.03, 0.01])
    ordinary = stats.ttest_1samp(values, 0)
    assert resampled_mean(values, 0)[1:] == pytest.approx([*ordinary.confidence_interval(), ordinary.pvalue])
    # (1/5 + 1/4) / (1/5) = 2.25, so t shrinks by 1.5.
    assert resampled_mean(values, 0.25).p_value == pytest.approx(2 * stats.t.sf(ordinary.statistic / 1.5, 4))
    assert resampled_mean(np.zeros(5), 0.25) == (0, 0, 0, 1)


@given(seeds, st.integers(20, 90))
def test_splits_balance_outcome_and_scanner_and_keep_copies_together(seed, patients):
    rng = np.random.default_rng(seed)
    events, scanner, patient = rng.random(patients) < 0.4, rng.integers(0, 3, patients), np.arange(patients)
    folds = stratified_folds(events, scanner, patient, 5, rng)
    splits = stratified_splits(events, scanner, patient, 4, 2 / 3, rng)
    for stratum in [events, ~events, *(events & (scanner == code) for code in range(3))]:
        assert np.ptp(np.bincount(folds[stratum], minlength=5)) <= 1
        assert (np.abs(splits[:, stratum].sum(1) - stratum.sum() * 2 / 3) < 1).all()
    copies = np.tile(patient, 2)
    doubled = stratified_folds(events[copies], scanner[copies], copies, 5, rng)
    assert (doubled[:patients] == doubled[patients:]).all()
    moved = Shuffles(scanner, patient).draw(rng)
    assert sorted(moved) == list(patient)
    assert (scanner[moved] == scanner).all()


@given(st.lists(st.floats(0, 1), min_size=1, max_size=9).map(np.array))
def test_adjustments_equal_statsmodels(p_values):
    np.testing.assert_allclose(holm(p_values), multipletests(p_values, method="holm")[1], atol=1e-12)
    np.testing.assert_allclose(
        benjamini_hochberg(p_values), multipletests(p_values, method="fdr_bh")[1], atol=1e-12
    )
