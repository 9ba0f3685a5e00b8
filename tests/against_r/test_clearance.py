import pytest

from radiomics_core import api
from tests.against_r.draws import HALF_SPLITS, SHUFFLES
from tests.against_r.files import AWKWARD_FEATURES, FEATURES, answers, assert_same, load

R = answers("clearance")
SINGLE_PRECISION = {"rtol": 1e-5, "atol": 1e-7}  # in which the correlations are kept


@pytest.mark.parametrize(
    ("name", "features", "threshold"),
    [("signal", FEATURES + AWKWARD_FEATURES, 0.2), ("noise", FEATURES[14:], 0.12)],
)
def test_correlations_rp_and_the_permutation_test(name, features, threshold):
    cohort = load(radiomic=features)
    result = api.clearance(cohort, min_correlation=threshold, half_splits=HALF_SPLITS, shuffles=SHUFFLES)
    first_split = {"first": result.first[0], "second": result.second[0]}
    assert_same(first_split, R[name]["first_split"], **SINGLE_PRECISION)
    assert_same(dict(result), R[name]["fields"], **SINGLE_PRECISION)
    assert_same(result.summary(), R[name]["summary"], **SINGLE_PRECISION)
    assert result.cleared == (name == "signal")
