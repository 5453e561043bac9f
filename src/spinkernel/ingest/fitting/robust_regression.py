"""Bayesian linear regression that allows for outliers and for steps in the gain.

The problem is whitened: each row has a noise of variance 1, and each unknown a standard normal prior,

    y = X β + F γ + ε,    β ~ N(0, 1),    ε ~ N(0, 1).

Each column of F is an *anomaly*, whose coefficient γ has a flat prior. An outlier's column is 1 at its row,
which takes that row out of the fit (the mean-shift outlier model). A gain step's column is the signal from
its row to the end of the run. The anomalies are chosen by forward selection on studentised residuals.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.blas import dtrmm
from scipy.linalg.lapack import dtrtri

# The prior probability of an anomaly at any one row, and its size in units of k. For the evidence only.
_ANOMALY_PROBABILITY, _ANOMALY_SIZE = 0.01, 0.3
# Fewer rows than this after or between gain steps are treated as outliers.
_SHORTEST_STRETCH = 3
# The search stops here, since a run with more anomalies does not follow the model at all.
_MOST_ANOMALY_SHARE = 0.25
# Rows of less leverage hardly move each other's residuals, so several can be selected in one pass.
_SLIGHT_LEVERAGE = 0.2
TINY_VARIANCE = 1e-6
"""A whitened residual of less variance is rounding error: the fit passes through its row."""
# The standard deviation of a normal distribution over its median absolute deviation.
_STD_PER_MAD = 1.4826


@dataclass(frozen=True, eq=False)
class Posterior:
    """The Gaussian posterior of the whitened unknowns β, with the anomalies integrated out."""

    mean: np.ndarray
    root: np.ndarray
    """A square root of the covariance, which is root @ root.T."""
    residuals: np.ndarray
    residual_variances: np.ndarray
    """1 − leverage of each row: 0 where the fit passes through the row, and 1 where the row has no effect."""
    negative_log_evidence: float
    """Minus the logarithm of the marginal likelihood, up to a constant."""

    @cached_property
    def variances(self) -> np.ndarray:
        return _row_squares(self.root)


@dataclass(frozen=True, eq=False)
class RowFacts:
    """What the search for anomalies needs to know of each measured row. Values are whitened like the rows."""

    runs: list[slice]
    """The rows of each run. Any rows of the regression after the last run are constraints, and not data."""
    signal: np.ndarray
    """The derivative of each row by its gain."""
    unit: np.ndarray
    """The value k = 1."""
    peak: np.ndarray
    """The rows of a kernel whose intensities all equal their prior standard deviations: a sharp peak. The
    prior has a mean of zero, so the fit misses a part of it, and such a miss is no evidence of an anomaly."""
    noise: np.ndarray
    """The standard deviation of each row without the fitted scatter."""
    is_sole_echo: np.ndarray
    """A run's only echo is never dropped for being too high, since no other row gives the peak's height."""


@dataclass(frozen=True, eq=False)
class Anomalies:
    """The outliers and gain steps that a regression left free, by their row in it."""

    outliers: list[int]
    gain_steps: dict[int, float]
    """The change in gain, by the first row after each step."""

    def at_same_rows(self, other: "Anomalies | None") -> bool:
        return other is not None and (self.outliers, [*self.gain_steps]) == (
            other.outliers,
            [*other.gain_steps],
        )


def robust_regression(
    design: np.ndarray, target: np.ndarray, rows: RowFacts, *, threshold: float | None
) -> tuple[Posterior, Anomalies]:
    """Solve the whitened regression of this module's docstring.

    Args:
        design: X, of the shape (rows, unknowns).
        target: y.
        rows: what the search for anomalies needs.
        threshold: the studentised residual from which an anomaly is accepted. With None, none is sought.
    """
    precision = design.T @ design + np.eye(design.shape[1])
    # R Rᵀ = (1 + XᵀX)⁻¹, with an upper triangular R. The hat matrix is then H = B Bᵀ, with B = X R.
    root = _inverse_cholesky(precision).T
    basis = dtrmm(1, root, design.T, trans_a=True).T
    outliers, steps = _select_anomalies(basis, target, rows, threshold) if threshold else ([], [])
    while True:
        # Generalised least squares for the anomalies: γ = (Fᵀ(1 − H)F)⁻¹ Fᵀ(1 − H)y.
        columns = _anomaly_columns(outliers, steps, len(target), rows)
        overlaps = basis.T @ columns
        unexplained = columns - basis @ overlaps
        anomaly_root = _inverse_cholesky(columns.T @ unexplained + 1e-9 * np.eye(columns.shape[1])).T
        gamma = anomaly_root @ (anomaly_root.T @ (unexplained.T @ target))
        # Backward elimination: a step that was selected early may have been explained by later anomalies.
        step_scores = (np.abs(gamma) / np.linalg.norm(anomaly_root, axis=1))[len(outliers) :]
        if not steps or step_scores.min() > 2:
            break
        del steps[int(step_scores.argmin())]

    projections = basis.T @ target - overlaps @ gamma
    residuals = target - columns @ gamma - basis @ projections
    mean = root @ projections
    log_determinant = np.log(np.abs(np.append(root.diagonal(), anomaly_root.diagonal()))).sum()
    # Each anomaly costs the logarithm of its prior width over its prior probability (its Occam factor).
    occam = np.append(rows.unit[outliers], np.ones(len(steps))) * _ANOMALY_SIZE / _ANOMALY_PROBABILITY
    posterior = Posterior(
        mean=mean,
        root=np.column_stack([root, root @ (overlaps @ anomaly_root)]),
        residuals=residuals,
        residual_variances=np.maximum(1 - _row_squares(basis) - _row_squares(unexplained @ anomaly_root), 0),
        negative_log_evidence=(residuals @ residuals + mean @ mean) / 2
        - log_determinant
        + np.log(occam).sum(),
    )
    return posterior, Anomalies(outliers, dict(zip(steps, gamma[len(outliers) :].tolist(), strict=True)))


def _select_anomalies(
    basis: np.ndarray, target: np.ndarray, rows: RowFacts, threshold: float
) -> tuple[list[int], list[int]]:
    """Find the outliers and the gain steps by forward selection, and return the rows of each kind.

    Every pass scores all candidates, accepts the clearest, and projects it out of the residuals. The search
    ends when no candidate passes the threshold.
    """
    count, residuals = len(rows.signal), _Residuals(basis, target, rows)
    may_step = np.zeros(count, bool)
    for run in rows.runs:
        may_step[run.start + _SHORTEST_STRETCH : max(run.stop - _SHORTEST_STRETCH + 1, 0)] = True
    outliers: list[int] = []
    steps: list[int] = []
    while (
        len(outliers + steps) < _MOST_ANOMALY_SHARE * count
        and (residuals.row_variances > TINY_VARIANCE).any()
    ):
        row_scores, step_scores = residuals.scores()
        step_scores *= may_step
        outlier_scores = row_scores * (row_scores > threshold)
        if step_scores.max() > max(row_scores.max(), threshold):
            steps.append(step := int(step_scores.argmax()))
            may_step[step - _SHORTEST_STRETCH + 1 : step + _SHORTEST_STRETCH] = False
            residuals.project_out(_anomaly_columns([], [step], len(target), rows))
        elif outlier_scores.any():
            is_clear = outlier_scores > max(row_scores.max() / 2, step_scores.max())
            is_clear &= residuals.row_variances > 1 - _SLIGHT_LEVERAGE
            new = np.union1d(np.flatnonzero(is_clear), [outlier_scores.argmax()]).tolist()
            outliers += new
            residuals.project_out(_anomaly_columns(new, [], len(target), rows))
        else:
            break
    return sorted(outliers), sorted(steps)


class _Residuals:
    """The residuals r = (1 − H) y during forward selection, where the hat matrix H grows with each anomaly.

    A candidate with the column f has the studentised residual |fᵀr| / √(fᵀ(1 − H)f). For an outlier at row i
    that is the usual |rᵢ| / √(1 − Hᵢᵢ).
    """

    def __init__(self, basis: np.ndarray, target: np.ndarray, rows: RowFacts) -> None:
        self._basis, self._rows = basis, rows
        self._selected = np.empty((len(target), 0))
        """H = basis basisᵀ + selected selectedᵀ."""
        self._targets = np.column_stack([target, rows.peak])
        self._residuals = self._targets - basis @ (basis.T @ self._targets)
        self.row_variances = 1 - _row_squares(basis[: len(rows.signal)])
        """fᵀ(1 − H)f of an outlier at each row."""
        self._step_variances = _sums_to_end_of_run(rows.signal[:, None] ** 2, rows.runs)[:, 0]
        self._step_variances -= _row_squares(self._step_products(basis))

    def scores(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the studentised residuals of an outlier, and of a gain step, at each row.

        Anomalies inflate the scatter that the fit assumes, and so mask each other. The scores are therefore
        rescaled by their median absolute deviation, though never to less than the noise.
        """
        rows = self._rows
        residuals = self._residuals[: len(rows.signal)]
        row_scores = _studentised(residuals, self.row_variances)
        scale = np.maximum(
            _STD_PER_MAD * np.median(row_scores[self.row_variances > TINY_VARIANCE]), rows.noise
        )
        row_scores *= ~(rows.is_sole_echo & (residuals[:, 0] > 0)) / scale
        step_scores = _studentised(self._step_products(self._residuals), self._step_variances)
        return row_scores, step_scores / np.median(scale)

    def project_out(self, columns: np.ndarray) -> None:
        """Add anomalies to the model, by a Gram–Schmidt step in the metric 1 − H."""
        basis, selected = self._basis, self._selected
        unexplained = columns - basis @ (basis.T @ columns) - selected @ (selected.T @ columns)
        added = unexplained @ _inverse_cholesky(columns.T @ unexplained).T
        self._residuals -= added @ (added.T @ self._targets)
        self.row_variances -= _row_squares(added[: len(self.row_variances)])
        self._step_variances -= _row_squares(self._step_products(added))
        self._selected = np.column_stack([selected, added])

    def _step_products(self, vectors: np.ndarray) -> np.ndarray:
        """Return fᵀv for a gain step f at each row, and each column v of `vectors`."""
        signal = self._rows.signal
        return _sums_to_end_of_run(vectors[: len(signal)] * signal[:, None], self._rows.runs)


def _studentised(products: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Return |fᵀr| over its standard deviation, or 0 where the fit leaves the candidate f no variance.

    The columns of `products` are fᵀr for the data and for `RowFacts.peak`. The latter adds to the variance.
    """
    of_data, of_peak = products.T
    scores = np.abs(of_data) / np.sqrt(np.maximum(variances, TINY_VARIANCE) + of_peak**2)
    return scores * (variances > TINY_VARIANCE)


def _anomaly_columns(outliers: list[int], steps: list[int], length: int, rows: RowFacts) -> np.ndarray:
    """Return F, of the shape (length, outliers + steps)."""
    columns = np.zeros((length, len(outliers) + len(steps)))
    columns[outliers, np.arange(len(outliers))] = 1
    for column, step in enumerate(steps, len(outliers)):
        stop = next(run.stop for run in rows.runs if step < run.stop)
        columns[step:stop, column] = rows.signal[step:stop]
    return columns


def _inverse_cholesky(matrix: np.ndarray) -> np.ndarray:
    """Return the lower triangular L⁻¹, where L Lᵀ = matrix."""
    return dtrtri(np.linalg.cholesky(matrix), lower=True)[0] if len(matrix) else matrix


def _sums_to_end_of_run(values: np.ndarray, runs: list[slice]) -> np.ndarray:
    """Replace each row by the sum from it to the end of its run, in place."""
    for run in runs:
        np.cumsum(values[run][::-1], axis=0, out=values[run][::-1])
    return values


def _row_squares(matrix: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", matrix, matrix)
