"""Bayesian linear regression that allows for outliers and for steps in the gain.

The problem is whitened: each row has a noise of variance 1, and each unknown a standard normal prior,

    y = X β + F γ + ε,    β ~ N(0, 1),    ε ~ N(0, 1).

Each column of F is an *anomaly*, whose coefficient γ has a flat prior. An outlier's column is 1 at its row,
which takes that row out of the fit (the mean-shift outlier model). A gain step's column is the signal from
its row to the end of the run. The anomalies are chosen by forward selection on studentised residuals.
"""

from dataclasses import dataclass

import numpy as np
import scipy  # Its submodules load on first use, so jobs that only read stored fits do not wait for them.

# The prior probability of an anomaly at any one row, and its size in units of k. For the evidence only.
_ANOMALY_PROBABILITY, _ANOMALY_SIZE = 0.01, 0.3
# Fewer rows than this after or between gain steps are treated as outliers.
_SHORTEST_STRETCH = 3
# The search stops here, since a run with more anomalies does not follow the model at all.
_MOST_ANOMALY_SHARE = 0.25
# Rows of less leverage hardly move each other's residuals, so several can be selected in one pass.
_SLIGHT_LEVERAGE = 0.2
# A whitened residual of less variance is rounding error: the fit passes through its row.
_TINY_VARIANCE = 1e-6
# The standard deviation of a normal distribution over its median absolute deviation.
_STD_PER_MAD = 1.4826


@dataclass(frozen=True, eq=False)
class Posterior:
    """The Gaussian posterior of the whitened unknowns β, with the anomalies integrated out."""

    mean: np.ndarray
    variances: np.ndarray
    root: np.ndarray
    """root @ root.T is the covariance of the shared unknowns with all unknowns. Among the unknowns of one
    run, it lacks the covariance that they would have if the shared ones were known."""
    residuals: np.ndarray
    residual_variances: np.ndarray
    """1 − leverage of each row: 0 where the fit passes through the row, and 1 where the row has no effect."""
    negative_log_evidence: float
    """Minus the logarithm of the marginal likelihood, up to a constant."""


@dataclass(frozen=True, eq=False)
class RowFacts:
    """The facts on each measured row that the search for anomalies needs, whitened like the rows."""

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

    def __len__(self) -> int:
        return len(self.outliers) + len(self.gain_steps)

    def at_same_rows(self, other: "Anomalies | None") -> bool:
        """Return whether both have their outliers and gain steps at the same rows, whatever their sizes."""
        return other is not None and (self.outliers, [*self.gain_steps]) == (
            other.outliers,
            [*other.gain_steps],
        )


class BlockRegression:
    """The regression without anomalies, factorised so that its cost is proportional to the number of runs.

    The design is X = [S, Z]. The unknowns of S, the kernel's terms, are shared by all rows. Z is block
    diagonal, with the artefacts of each run. Those are eliminated first (block Cholesky factorisation):

        Rᵣ Rᵣᵀ = (1 + Zᵣᵀ Zᵣ)⁻¹,          Bᵣ = Zᵣ Rᵣ,    Oᵣ = Bᵣᵀ Sᵣ,
        R Rᵀ = (1 + SᵀS − Σ Oᵣᵀ Oᵣ)⁻¹,    B = (S − Bᵣ Oᵣ) R.

    The hat matrix, which takes y to the fitted values, is then H = B Bᵀ + blockdiag(Bᵣ Bᵣᵀ).

    Args:
        shared: S, of the shape (rows, shared unknowns). It is overwritten.
        blocks: Zᵣ of each run.
        runs: the rows of each run.
    """

    def __init__(self, shared: np.ndarray, blocks: list[np.ndarray], runs: list[slice]) -> None:
        """Factorise: `run_roots` are Rᵣ, `run_bases` Bᵣ, `overlaps` Oᵣ, `root` R and `basis` B."""
        self.runs = runs
        self.run_roots = [_inverse_cholesky(block.T @ block + np.eye(block.shape[1])).T for block in blocks]
        self.run_bases = [block @ root for block, root in zip(blocks, self.run_roots, strict=True)]
        self.overlaps = [basis.T @ shared[rows] for basis, rows in zip(self.run_bases, runs, strict=True)]
        stacked = np.vstack(self.overlaps)
        self.root = _inverse_cholesky(shared.T @ shared - stacked.T @ stacked + np.eye(shared.shape[1])).T
        for rows, basis, overlap in zip(runs, self.run_bases, self.overlaps, strict=True):
            shared[rows] -= basis @ overlap
        self.basis = scipy.linalg.blas.dtrmm(1, self.root, shared.T, trans_a=True, overwrite_b=True).T

    def residuals(self, targets: np.ndarray) -> np.ndarray:
        """Return (1 − H) y for each column y of `targets`."""
        residuals = targets - self.basis @ (self.basis.T @ targets)
        for rows, basis in zip(self.runs, self.run_bases, strict=True):
            residuals[rows] -= basis @ (basis.T @ targets[rows])
        return residuals

    def means(self, targets: np.ndarray) -> np.ndarray:
        """Return the posterior mean of the unknowns for each column y of `targets`, the shared ones first."""
        projections = [basis.T @ targets[rows] for rows, basis in zip(self.runs, self.run_bases, strict=True)]
        return self._back_substitute(self.root @ (self.basis.T @ targets), projections)

    def shared_root(self) -> np.ndarray:
        """Return the columns of the covariance's square root that belong to the shared unknowns."""
        return self._back_substitute(self.root, [np.zeros(1)] * len(self.runs))

    def within_run_variances(self) -> np.ndarray:
        """Return the variance that each unknown would have if the shared ones were known."""
        return np.concatenate([np.zeros(len(self.root)), *map(_row_squares, self.run_roots)])

    def leverages(self) -> np.ndarray:
        """Return the diagonal of H."""
        leverages = _row_squares(self.basis)
        leverages[: self.runs[-1].stop] += np.concatenate([_row_squares(basis) for basis in self.run_bases])
        return leverages

    def log_determinant(self) -> float:
        """Return the log determinant of the covariance's square root, which is triangular."""
        return sum(np.log(root.diagonal()).sum() for root in [self.root, *self.run_roots])

    def _back_substitute(self, shared: np.ndarray, projections: list[np.ndarray]) -> np.ndarray:
        """Append to the shared unknowns those of each run, Rᵣ (projectionᵣ − Oᵣ shared)."""
        of_runs = zip(self.run_roots, projections, self.overlaps, strict=True)
        return np.concatenate([shared, *(root @ (own - overlap @ shared) for root, own, overlap in of_runs)])


def robust_regression(
    regression: BlockRegression, target: np.ndarray, rows: RowFacts, *, threshold: float | None
) -> tuple[Posterior, Anomalies]:
    """Solve the whitened regression of this module's docstring.

    Args:
        regression: the factorised X.
        target: y.
        rows: what the search for anomalies needs.
        threshold: the studentised residual from which an anomaly is accepted. With None, none is sought.
    """
    outliers, steps = _select_anomalies(regression, target, rows, threshold) if threshold else ([], [])
    while True:
        # Generalised least squares for the anomalies: γ = (Fᵀ(1 − H)F)⁻¹ Fᵀ(1 − H)y.
        columns = _anomaly_columns(outliers, steps, len(target), rows)
        unexplained = regression.residuals(columns)
        anomaly_root = _inverse_cholesky(columns.T @ unexplained + 1e-9 * np.eye(columns.shape[1])).T
        gamma = anomaly_root @ (anomaly_root.T @ (unexplained.T @ target))
        # Backward elimination: a step that was selected early may have been explained by later anomalies.
        step_scores = (np.abs(gamma) / np.linalg.norm(anomaly_root, axis=1))[len(outliers) :]
        if not steps or step_scores.min() > 2:
            break
        del steps[int(step_scores.argmin())]

    corrected = target - columns @ gamma
    mean, residuals = regression.means(corrected), regression.residuals(corrected)
    root = np.column_stack([regression.shared_root(), regression.means(columns) @ anomaly_root])
    log_determinant = regression.log_determinant() + np.log(anomaly_root.diagonal()).sum()
    # Each anomaly costs the logarithm of its prior width over its prior probability (its Occam factor).
    occam = np.append(rows.unit[outliers], np.ones(len(steps))) * _ANOMALY_SIZE / _ANOMALY_PROBABILITY
    misfit = (residuals @ residuals + mean @ mean) / 2
    posterior = Posterior(
        mean=mean,
        variances=_row_squares(root) + regression.within_run_variances(),
        root=root,
        residuals=residuals,
        residual_variances=np.maximum(
            1 - regression.leverages() - _row_squares(unexplained @ anomaly_root), 0
        ),
        negative_log_evidence=misfit - log_determinant + np.log(occam).sum(),
    )
    return posterior, Anomalies(outliers, dict(zip(steps, gamma[len(outliers) :].tolist(), strict=True)))


def _select_anomalies(
    regression: BlockRegression, target: np.ndarray, rows: RowFacts, threshold: float
) -> tuple[list[int], list[int]]:
    """Find the outliers and the gain steps by forward selection, and return the rows of each kind.

    Every pass scores all candidates, accepts the clearest, and projects it out of the residuals. The search
    ends when no candidate passes the threshold.
    """
    count, residuals = len(rows.signal), _Residuals(regression, target, rows)
    may_step = np.zeros(count, bool)
    for run in rows.runs:
        may_step[run.start + _SHORTEST_STRETCH : max(run.stop - _SHORTEST_STRETCH + 1, 0)] = True
    # Runs affect each other only through the shared unknowns. In a large pool they are searched side by side.
    is_large_pool = _row_squares(regression.basis[:count]).max() < _SLIGHT_LEVERAGE
    groups = rows.runs if is_large_pool else [slice(0, count)]
    outliers: list[int] = []
    steps: list[int] = []
    while (
        len(outliers + steps) < _MOST_ANOMALY_SHARE * count
        and (residuals.row_variances > _TINY_VARIANCE).any()
    ):
        row_scores, step_scores = residuals.scores()
        step_scores *= may_step
        new_outliers: list[int] = []
        new_steps: list[int] = []
        # A large anomaly raises the scores of other rows too, so only those near the highest are accepted.
        bar = max(threshold, row_scores.max() / 2, step_scores.max() / 2)
        for group in groups:
            best_row, best_step = row_scores[group].max(), step_scores[group].max()
            if best_step > max(best_row, bar):
                new_steps.append(step := group.start + int(step_scores[group].argmax()))
                may_step[step - _SHORTEST_STRETCH + 1 : step + _SHORTEST_STRETCH] = False
            elif best_row > bar:
                is_clear = row_scores[group] > max(bar, best_step)
                is_clear &= residuals.row_variances[group] > 1 - _SLIGHT_LEVERAGE
                is_clear[row_scores[group].argmax()] = True
                new_outliers += (group.start + np.flatnonzero(is_clear)).tolist()
        if not (new_outliers or new_steps):
            break
        residuals.project_out(_anomaly_columns(new_outliers, new_steps, len(target), rows))
        outliers += new_outliers
        steps += new_steps
    return sorted(outliers), sorted(steps)


class _Residuals:
    """The residuals r = (1 − H) y during forward selection, where the hat matrix H grows with each anomaly.

    A candidate with the column f has the studentised residual |fᵀr| / √(fᵀ(1 − H)f). For an outlier at row i
    that is the usual |rᵢ| / √(1 − Hᵢᵢ).
    """

    def __init__(self, regression: BlockRegression, target: np.ndarray, rows: RowFacts) -> None:
        """Compute the residuals, and the variance fᵀ(1 − H)f of every candidate, before any is selected."""
        self._regression, self._rows = regression, rows
        self._selected = np.empty((len(target), 0))
        """H is that of the regression, plus selected selectedᵀ."""
        self._targets = np.column_stack([target, rows.peak])
        self._residuals = regression.residuals(self._targets)
        self.row_variances = 1 - regression.leverages()[: len(rows.signal)]
        """fᵀ(1 − H)f of an outlier at each row."""
        self._step_variances = np.empty(len(rows.signal))
        for run, run_basis in zip(rows.runs, regression.run_bases, strict=True):
            signal = rows.signal[run, None]
            explained = (
                _row_squares(_sums_to_end(signal * each)) for each in (regression.basis[run], run_basis)
            )
            self._step_variances[run] = _sums_to_end(signal[:, 0] ** 2) - sum(explained)

    def scores(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the studentised residuals of an outlier, and of a gain step, at each row.

        Anomalies inflate the scatter that the fit assumes, and so mask each other. The scores are therefore
        rescaled by their median absolute deviation, though never to less than the noise.
        """
        rows = self._rows
        residuals = self._residuals[: len(rows.signal)]
        row_scores = _studentised(residuals, self.row_variances)
        scale = np.maximum(
            _STD_PER_MAD * np.median(row_scores[self.row_variances > _TINY_VARIANCE]), rows.noise
        )
        row_scores *= ~(rows.is_sole_echo & (residuals[:, 0] > 0)) / scale
        step_scores = _studentised(self._step_products(self._residuals), self._step_variances)
        return row_scores, step_scores / np.median(scale)

    def project_out(self, columns: np.ndarray) -> None:
        """Add anomalies to the model, by a Gram–Schmidt step in the metric 1 − H."""
        unexplained = self._regression.residuals(columns) - self._selected @ (self._selected.T @ columns)
        added = unexplained @ _inverse_cholesky(columns.T @ unexplained).T
        self._residuals -= added @ (added.T @ self._targets)
        self.row_variances -= _row_squares(added[: len(self.row_variances)])
        self._step_variances -= _row_squares(self._step_products(added))
        self._selected = np.column_stack([self._selected, added])

    def _step_products(self, vectors: np.ndarray) -> np.ndarray:
        """Return fᵀv for a gain step f at each row, and each column v of `vectors`."""
        signal = self._rows.signal[:, None]
        return np.vstack([_sums_to_end(signal[run] * vectors[run]) for run in self._rows.runs])


def _studentised(products: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Return |fᵀr| over its standard deviation, or 0 where the fit leaves the candidate f no variance.

    The columns of `products` are fᵀr for the data and for `RowFacts.peak`. The latter adds to the variance.
    """
    of_data, of_peak = products.T
    scores = np.abs(of_data) / np.sqrt(np.maximum(variances, _TINY_VARIANCE) + of_peak**2)
    return scores * (variances > _TINY_VARIANCE)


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
    return scipy.linalg.lapack.dtrtri(np.linalg.cholesky(matrix), lower=True)[0] if len(matrix) else matrix


def _sums_to_end(values: np.ndarray) -> np.ndarray:
    """Return the sum from each row to the last."""
    return np.cumsum(values[::-1], axis=0)[::-1]


def _row_squares(matrix: np.ndarray) -> np.ndarray:
    """Return the sum of the squares in each row."""
    return np.einsum("ij,ij->i", matrix, matrix)
