"""Per-scanner normal scores."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from radiomics_core.harmonise.harmoniser import FeatureMatrix
from radiomics_core.harmonise.normal_scores import NormalScores


def matrix_of(values, scanner=0, patient=None):
    rows = len(values)
    scanner, patient = np.zeros(rows, int) + scanner, np.arange(rows) if patient is None else patient
    return FeatureMatrix(values.reshape(rows, -1), scanner, ("a", "b"), np.empty((rows, 0)), patient)


def test_scores_follow_the_normal_quantiles_of_the_ranks_on_each_scanner():
    rng = np.random.default_rng(0)
    skewed, flat = rng.lognormal(size=400), rng.uniform(50, 60, 200)
    matrix = matrix_of(np.concatenate([skewed, flat]), np.repeat([0, 1], [400, 200]))
    scores = NormalScores().fit(matrix).transform(matrix)[:, 0]
    exact = np.concatenate([stats.norm.ppf((stats.rankdata(one) - 0.5) / len(one)) for one in (skewed, flat)])
    assert np.abs(scores - exact)[np.abs(exact) < 1.3].max() < 0.15
    assert np.corrcoef(scores, exact)[0, 1] > 0.98


def test_a_patient_alone_scores_as_in_a_batch():
    matrix = matrix_of(np.random.default_rng(0).lognormal(size=(60, 3)), np.arange(60) % 2)
    fitted = NormalScores().fit(matrix)
    alone = [fitted.transform(matrix.take(np.arange(60) == row))[0] for row in range(60)]
    assert np.array_equal(alone, fitted.transform(matrix))


@given(st.integers(0, 1000), st.integers(10, 60), st.integers(1, 9))
def test_a_knot_averages_five_patients_however_many_lesions_or_copies_they_have(seed, patients, most_rows):
    rng = np.random.default_rng(seed)
    own = rng.normal(size=patients)
    patient = rng.permutation(np.repeat(np.arange(patients), rng.integers(1, most_rows + 1, patients)))
    fitted = NormalScores().fit(matrix_of(own[patient], patient=3 * patient))
    edges = np.arange(patients // 5 + 1) * patients // (patients // 5)
    expected = [np.sort(own)[start:stop].mean() for start, stop in pairwise(edges)]
    for scanner in "a", None:
        assert fitted.rule(scanner, 0).at == pytest.approx(expected)


def test_the_first_lesions_do_not_stand_for_all():
    values = np.random.default_rng(0).normal(size=(200, 2)) + np.array([5, 0])
    matrix = matrix_of(values.ravel(), patient=np.arange(400) // 2)
    assert abs(NormalScores().fit(matrix).transform(matrix).mean()) < 0.1


def test_too_few_patients_get_no_table_of_their_own():
    rng = np.random.default_rng(0)
    values, scanner = rng.normal(size=(80, 3)), np.arange(80) // 40
    values[49:, 1] = values[1:, 2] = np.nan
    fitted = NormalScores().fit(matrix_of(values, scanner))
    assert fitted.rule("b", 0) != fitted.rule(None, 0)
    assert fitted.rule("b", 1) == fitted.rule(None, 1)
    assert fitted.rule("a", 2) == fitted.rule(None, 2) == ((0,), (0,))
    nine_on_b = np.concatenate([np.arange(40), 40 + np.arange(40) % 9])
    assert NormalScores().fit(matrix_of(values, scanner, nine_on_b)).scanners_ == ["a"]
