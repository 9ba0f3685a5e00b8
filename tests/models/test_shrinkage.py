import numpy as np
import pytest
from scipy.stats import multivariate_normal

from radiomics_core.models.shrinkage import Ridge


@pytest.mark.parametrize(
    ("shape", "tolerance"),
    [((40, 1), 1e-8), ((60, 12), 1e-8), ((12, 60), 1e-8), ((280, 300), 5e-3), ((330, 270), 5e-3)],
)
def test_ridge_agrees_with_the_textbook_formulas(shape, tolerance):
    rng = np.random.default_rng(0)
    columns = rng.normal(size=shape) + rng.normal(size=(shape[0], 1))
    columns[:, -1] = columns[:, 0]
    residuals = 0.3 * columns[:, 0] + rng.normal(size=shape[0])
    ridge = Ridge(columns, residuals, 2.0 * shape[1])
    noise = np.eye(shape[0])
    for index in 0, 5, 11:
        variance = ridge.variances[index]
        solver = np.linalg.solve(columns.T @ columns + np.eye(shape[1]) / variance, columns.T)
        with_columns = multivariate_normal(cov=noise + variance * columns @ columns.T).logpdf(residuals)
        evidence = with_columns - multivariate_normal(cov=noise).logpdf(residuals)
        assert ridge.log_evidence[index] == pytest.approx(evidence, abs=tolerance)
        assert ridge.freedoms[index] == pytest.approx(np.trace(columns @ solver), abs=tolerance)
        coefficients = ridge.coefficients(np.eye(len(ridge.variances))[index])
        assert coefficients == pytest.approx(solver @ residuals, abs=tolerance / 100)
