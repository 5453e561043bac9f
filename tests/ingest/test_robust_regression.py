"""The regression by blocks, against the textbook formulas on the whole design."""

import numpy as np
import pytest
from scipy.linalg import block_diag

from spinkernel.ingest.fitting.robust_regression import BlockRegression, RowFacts, robust_regression

RUNS, ROWS, CONSTRAINTS = [slice(0, 40), slice(40, 100)], 100, 2


@pytest.mark.parametrize("seed", range(3))
def test_the_posterior_is_that_of_the_dense_problem_with_the_anomalies_left_free(seed):
    rng = np.random.default_rng(seed)
    shared, blocks = (
        rng.normal(size=(ROWS + CONSTRAINTS, 5)),
        [rng.normal(size=(40, 3)), rng.normal(size=(60, 4))],
    )
    design = np.hstack([shared, np.pad(block_diag(*blocks), ((0, CONSTRAINTS), (0, 0)))])
    ones, index = np.ones(ROWS), np.arange(len(design))
    anomalies = np.column_stack([index == 7, 100 * ((index >= 75) & (index < ROWS))])
    target = design @ rng.normal(size=12) + rng.normal(size=len(design)) + anomalies @ [30, 0.2]
    rows = RowFacts(RUNS, 100 * ones, ones, np.zeros(len(design)), ones, ones < 0)

    posterior, found = robust_regression(
        BlockRegression(shared.copy(), blocks, RUNS), target, rows, threshold=4.5
    )

    whole = np.hstack([design, anomalies])
    covariance = np.linalg.inv(whole.T @ whole + np.diag([1] * 12 + [0, 0]))
    mean = covariance @ whole.T @ target
    assert (found.outliers, found.gain_steps) == ([7], {75: pytest.approx(mean[-1])})
    np.testing.assert_allclose(posterior.mean, mean[:12], atol=1e-7)
    np.testing.assert_allclose(posterior.variances, covariance.diagonal()[:12], atol=1e-7)
    np.testing.assert_allclose(posterior.root @ posterior.root[:5].T, covariance[:12, :5], atol=1e-7)
    np.testing.assert_allclose(posterior.residuals, target - whole @ mean, atol=1e-6)
    leverages = np.diag(whole @ covariance @ whole.T)
    np.testing.assert_allclose(posterior.residual_variances, 1 - leverages, atol=1e-7)
