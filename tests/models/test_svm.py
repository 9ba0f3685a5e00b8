import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from radiomics_core.models.design import Design
from radiomics_core.models.linear_svm import LinearSvm
from radiomics_core.models.rbf_svm import RbfSvm
from radiomics_core.targets.binary.target import Binary

cohorts = st.tuples(st.integers(0, 2**32 - 1), st.integers(20, 150), st.sampled_from([1, 2, 5, 13, 40, 200]))


def cohort(seed, rows, columns):
    """Training values, their outcomes, and new patients."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(2 * rows, columns))
    events = values[:rows, 0] + rng.normal(size=rows) > 0.5
    events[:2] = True, False
    values[:, 1::3] = values[:, 1::3] > 0
    values *= 10 ** rng.uniform(-4, 8, columns)
    return values[:rows], events, values[rows:]


@given(cohorts)
def test_the_linear_svm_equals_libsvm(size):
    values, events, new = cohort(*size)
    model = LinearSvm().fit(Design.of(values), Binary(events))
    peer = make_pipeline(StandardScaler(), SVC(kernel="linear", class_weight="balanced", tol=1e-7))
    gap = model.decision_function(new) - peer.fit(values, events).decision_function(new)
    assert np.ptp(gap) < 2e-3
    # With every weight at a bound, a range of intercepts is optimal.
    costs = peer[-1].class_weight_[events[peer[-1].support_] * 1]
    if (np.abs(peer[-1].dual_coef_[0]) < costs - 1e-6).any():
        assert np.abs(gap).max() < 2e-3


def test_a_column_that_the_hinge_loss_ignores_breaks_no_ties():
    rng = np.random.default_rng(0)
    marker = rng.random(200) < 0.5
    values = np.column_stack([marker, rng.normal(size=200)])
    intercept, coefficients = (
        LinearSvm().fit(Design.of(values), Binary(marker ^ (rng.random(200) < 0.1))).linear_terms()
    )
    np.testing.assert_allclose([intercept, coefficients[0]], [-1, 2], atol=1e-6)
    assert coefficients[1] == 0


@given(cohorts, st.just(()) | st.tuples(*(st.floats(*limits) for limits in RbfSvm.tuning_ranges.values())))
def test_the_rbf_svm_is_as_near_the_optimum_as_libsvm(size, tuning):
    values, events, new = cohort(*size)
    cost, width = 2 ** np.array(tuning or (0.0, 0.0))
    model = RbfSvm(tuning=tuning).fit(Design.of(values), Binary(events))

    def libsvm(tolerance):
        svm = SVC(C=cost, gamma=width / values.shape[1], tol=tolerance)
        return make_pipeline(StandardScaler(), svm).fit(values, events).decision_function(new)

    exact = libsvm(1e-7)
    allowed = 5e-3 + 3 * np.abs(libsvm(1e-3) - exact).max()
    np.testing.assert_allclose(model.decision_function(new), exact, atol=allowed)
    assert model.warnings() == []
