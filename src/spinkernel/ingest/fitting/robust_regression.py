"""Bayesian linear regression, with the accidents that it cannot explain: single bad rows, and steps in gain.

Either is one more free unknown. It is taken in if it stands far enough out of the noise, the clearest first.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# A row that the others predict to within this much of k counts as scatter, however low the noise.
_LEAST_MISS = 0.02
# Of an accident at any one row, and its size in units of k. They only choose between two finished fits.
_PROBABILITY, _TYPICAL_SIZE = 0.01, 0.3
# The prior is as rough everywhere, but a kernel is several times rougher at its peak than on average.
_PEAK_ROUGHNESS = 4
# A shorter stretch is so many bad rows.
_SHORTEST_STRETCH = 3
# Beyond these, it is not accidents that ail the run.
_MOST_STEPS_PER_RUN, _MOST_BAD_SHARE = 6, 0.25
# Rows of less leverage hardly move each other's residuals, and are judged together.
_SLIGHT_LEVERAGE = 0.2
_NO_FREEDOM = 1e-6
_SMALL_MATRIX, _BLOCK = 64, 256


@dataclass(frozen=True, eq=False)
class Posterior:
    """Whitened: each row has a variance of 1, and each unknown a prior of mean 0 and variance 1."""

    mean: np.ndarray
    root: np.ndarray
    """The unknowns' covariance is root @ root.T."""
    residuals: np.ndarray
    freedom: np.ndarray
    """The variance of each residual: from 0 where the fit follows the row entirely, to 1."""
    surprise: float
    """Minus the logarithm of the marginal likelihood, but for a constant."""

    @cached_property
    def variances(self) -> np.ndarray:
        return _squares(self.root)


@dataclass(frozen=True, eq=False)
class Suspects:
    """What the search needs to know of the rows, whitened like the regression."""

    runs: list[slice]
    signal: np.ndarray
    """What each row would gain if the gain rose by 1."""
    echo: np.ndarray
    """The value 1, whitened like each row."""
    peak: np.ndarray
    """The rows of a kernel whose intensities all have their expected size. What it leaves is no accident."""
    noise: np.ndarray
    """The share of each row's standard deviation that the FID itself shows as noise."""
    noise_share: np.ndarray
    """The share of each row's variance that is not due to terms left out."""
    sole_echo: np.ndarray
    """A run's only echo cannot be too high: nothing else says how sharp the peak is."""


@dataclass(frozen=True, eq=False)
class Accidents:
    bad_rows: list[int]
    steps: dict[int, float]
    """From the first row after each step to the change in gain."""

    def same_as(self, other: "Accidents | None") -> bool:
        return other is not None and (self.bad_rows, [*self.steps]) == (other.bad_rows, [*other.steps])


def regress(
    design: np.ndarray, target: np.ndarray, suspects: Suspects, *, significance: float | None
) -> tuple[Posterior, Accidents]:
    """The posterior, with the accidents left free that stand out by `significance` standard deviations.

    None are sought without it, nor among the rows that follow those of `suspects`.
    """
    root = _covariance_root(design)
    # The fitted values are basis @ basis.T @ target.
    basis = np.empty_like(design)
    # The root is upper triangular.
    for start in range(0, len(root), _BLOCK):
        stop = start + _BLOCK
        basis[:, start:stop] = design[:, :stop] @ root[:stop, start:stop]
    bad_rows, steps = _search(basis, target, suspects, significance) if significance else ([], [])
    while True:
        free = _columns(bad_rows, steps, len(target), suspects)
        shared = basis.T @ free
        unexplained = free - basis @ shared
        whitening = np.linalg.inv(np.linalg.cholesky(free.T @ unexplained + 1e-9 * np.eye(free.shape[1]))).T
        amounts = whitening @ (whitening.T @ (unexplained.T @ target))
        # An accident that was taken in early may have been explained by later ones.
        clarity = np.abs(amounts) / np.linalg.norm(whitening, axis=1)
        if not steps or clarity[len(bad_rows) :].min() > 2:
            break
        del steps[int(clarity[len(bad_rows) :].argmin())]
    projections = basis.T @ target - shared @ amounts
    residuals = target - free @ amounts - basis @ projections
    mean = root @ projections
    # Both matrices are triangular.
    volume = np.log(np.abs(np.append(root.diagonal(), whitening.diagonal()))).sum()
    sizes = np.append(suspects.echo[bad_rows], np.ones(len(steps))) * _TYPICAL_SIZE / _PROBABILITY
    posterior = Posterior(
        mean=mean,
        root=np.column_stack([root, root @ (shared @ whitening)]),
        residuals=residuals,
        freedom=np.maximum(1 - _squares(basis) - _squares(unexplained @ whitening), 0),
        surprise=(residuals @ residuals + mean @ mean) / 2 - volume + np.log(sizes).sum(),
    )
    changes = dict(zip(steps, amounts[len(bad_rows) :].tolist(), strict=True))
    return posterior, Accidents(bad_rows, changes)


def _covariance_root(design: np.ndarray) -> np.ndarray:
    """R with R Rᵀ = (1 + designᵀ design)⁻¹."""
    precision = design.T @ design
    precision[np.diag_indices_from(precision)] += 1
    return _inverse_cholesky(precision).T


def _inverse_cholesky(matrix: np.ndarray) -> np.ndarray:
    """By halves. NumPy has no triangular solver, and SciPy takes longer to import than most fits take."""
    if len(matrix) <= _SMALL_MATRIX:
        return np.linalg.inv(np.linalg.cholesky(matrix))
    half = len(matrix) // 2
    inverse = np.zeros_like(matrix)
    inverse[:half, :half] = first = _inverse_cholesky(matrix[:half, :half])
    cross = matrix[half:, :half] @ first.T
    inverse[half:, half:] = second = _inverse_cholesky(matrix[half:, half:] - cross @ cross.T)
    inverse[half:, :half] = -second @ (cross @ first)
    return inverse


def _search(
    basis: np.ndarray, target: np.ndarray, suspects: Suspects, significance: float
) -> tuple[list[int], list[int]]:
    rows = len(suspects.signal)
    pair = np.column_stack([target, suspects.peak])
    # What the fit leaves of the data and of the peak, and the variance that noise gives the former.
    left = pair - basis @ (basis.T @ pair)
    row_variances = 1 - _squares(basis[:rows])
    step_variances = _from_each_row(suspects.signal[:, None] ** 2, suspects.runs)[:, 0]
    step_variances -= _squares(_step_overlaps(basis, suspects))
    may_step = np.zeros(rows, bool)
    for run in suspects.runs:
        may_step[run.start + _SHORTEST_STRETCH : max(run.stop - _SHORTEST_STRETCH + 1, 0)] = True
    peak_weights = _PEAK_ROUGHNESS**2 * np.minimum((suspects.signal / suspects.echo) ** 2, 1)
    bad_rows: list[int] = []
    steps: list[int] = []
    taken = np.empty((len(target), 0))
    while len(bad_rows) < _MOST_BAD_SHARE * rows and (free_rows := row_variances > _NO_FREEDOM).any():
        row_scores = _scores(left[:rows], row_variances)
        # Accidents inflate the noise that the fit assumes. The median score does not follow them.
        scatter = np.maximum(1.4826 * np.median(row_scores[free_rows]), suspects.noise)
        row_scores *= ~(suspects.sole_echo & (left[:rows, 0] > 0)) / scatter
        step_scores = may_step * _scores(_step_overlaps(left, suspects), step_variances) / np.median(scatter)
        step_scores *= len(steps) < _MOST_STEPS_PER_RUN * len(suspects.runs)
        # The share of a residual's variance that comes from the fit, not the row, counts more near the peak.
        doubts = np.sqrt(1 + peak_weights * np.maximum(1 - row_variances * suspects.noise_share, 0))
        bad_scores = row_scores * (row_scores > significance * doubts)
        bad_scores *= np.abs(left[:rows, 0]) > _LEAST_MISS * suspects.echo * row_variances
        if step_scores.max() > max(row_scores.max(), significance):
            steps.append(step := int(step_scores.argmax()))
            may_step[step - _SHORTEST_STRETCH + 1 : step + _SHORTEST_STRETCH] = False
            free = _columns([], [step], len(target), suspects)
        elif bad_scores.any():
            bar = max(row_scores.max() / 2, step_scores.max())
            clear = (bad_scores > bar) & (row_variances > 1 - _SLIGHT_LEVERAGE)
            new = np.union1d(np.flatnonzero(clear), [bad_scores.argmax()]).tolist()
            bad_rows += new
            free = _columns(new, [], len(target), suspects)
        else:
            break
        unexplained = free - basis @ (basis.T @ free) - taken @ (taken.T @ free)
        added = unexplained @ np.linalg.inv(np.linalg.cholesky(free.T @ unexplained)).T
        left -= added @ (added.T @ pair)
        row_variances -= _squares(added[:rows])
        step_variances -= _squares(_step_overlaps(added, suspects))
        taken = np.column_stack([taken, added])
    return sorted(bad_rows), sorted(steps)


def _scores(left: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """In standard deviations, and 0 where the fit has no freedom left to tell."""
    return (
        np.abs(left[:, 0])
        / np.sqrt(np.maximum(variances, _NO_FREEDOM) + left[:, 1] ** 2)
        * (variances > _NO_FREEDOM)
    )


def _step_overlaps(columns: np.ndarray, suspects: Suspects) -> np.ndarray:
    """The product of each column with a step at each row."""
    return _from_each_row(columns[: len(suspects.signal)] * suspects.signal[:, None], suspects.runs)


def _from_each_row(values: np.ndarray, runs: list[slice]) -> np.ndarray:
    """Sums from each row to the end of its run, in place."""
    for run in runs:
        np.cumsum(values[run][::-1], axis=0, out=values[run][::-1])
    return values


def _columns(bad_rows: list[int], steps: list[int], length: int, suspects: Suspects) -> np.ndarray:
    columns = np.zeros((length, len(bad_rows) + len(steps)))
    columns[bad_rows, np.arange(len(bad_rows))] = 1
    for column, step in enumerate(steps, len(bad_rows)):
        stop = next(run.stop for run in suspects.runs if step < run.stop)
        columns[step:stop, column] = suspects.signal[step:stop]
    return columns


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)
