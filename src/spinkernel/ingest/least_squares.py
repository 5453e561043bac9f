"""Weighted least squares for the series, grown by one shell of terms at a time.

A term is a triple t of half-orders, (m, −m′, q) / 2, and stands for the wave cos(2 t·angles) with its mirror
image under x ↔ x′, scaled to a mean square of 1. Each shell is made orthogonal to those before it, so every
smaller model comes free. The normal matrix is looked up in the rows' Fourier sums: no design matrix is built.
"""

from dataclasses import dataclass

import numpy as np

from spinkernel.hamiltonian import swapped, thermal_images
from spinkernel.ingest.rows import Rows

# A combination of terms is resolved if the rows hold this share of what an even spread of them would.
_LEAST_RESOLUTION = 0.01
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Shell:
    terms: np.ndarray
    directions: np.ndarray
    """(all terms so far, rank): the combinations that it adds, orthonormal on the weighted rows."""
    projections: np.ndarray
    """The values along each direction. Noise alone gives them a variance of 1."""

    @property
    def rank(self) -> int:
        return len(self.projections)


class GrowingFit:
    def __init__(self, rows: Rows) -> None:
        self.shells: list[Shell] = []
        self._rows = rows
        self._threshold = _LEAST_RESOLUTION * len(rows) * np.quantile(rows.errors**-2, 0.1)
        self._reach = np.array([-1, -1, -1])
        self._overlaps = self._signal = np.empty(0)

    def try_shell(self, terms: np.ndarray) -> Shell:
        """What these terms would add. Append the result to `shells` to keep it."""
        self._extend_sums(np.abs(terms).max(axis=0))
        earlier = np.concatenate([shell.terms for shell in self.shells] or [terms[:0]])
        cross = self._normal_block(earlier, terms)
        block = self._normal_block(terms, terms)
        target = _scales(terms) * self._signal[self._index(terms) + len(self._signal) // 2]
        explained = np.zeros_like(cross)
        for shell in self.shells:
            shared = shell.directions.T @ cross[: len(shell.directions)]
            block -= shared.T @ shared
            target -= shared.T @ shell.projections
            explained[: len(shell.directions)] += shell.directions @ shared
        # Leaving out what is not resolved splits an order at the grid's limit evenly between its aliases.
        strengths, vectors = np.linalg.eigh(block)
        resolved = strengths > self._threshold
        whitening = vectors[:, resolved] / np.sqrt(strengths[resolved])
        return Shell(terms, np.vstack([-explained @ whitening, whitening]), target @ whitening)

    def _normal_block(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        centres = self._index(left)[:, None] + len(self._overlaps) // 2
        images = self._index(right), self._index(swapped(right))
        total = sum(self._overlaps[centres + sign * image] for image in images for sign in (1, -1))
        return total * np.outer(_scales(left), _scales(right) / 4)

    def _index(self, terms: np.ndarray) -> np.ndarray:
        _, middle, last = 4 * self._reach + 1
        return terms @ [middle * last, last, 1]

    def _extend_sums(self, reach: np.ndarray) -> None:
        """Σ weight × wave and Σ weight × value × wave, for every sum of two terms."""
        if (reach <= self._reach).all():
            return
        self._reach = np.maximum(self._reach, np.where(reach > 0, 4 * (reach // 4 + 1), 0))
        weights = self._rows.errors**-2
        self._overlaps = _fourier_sums(self._rows.angles_deg, weights, 2 * self._reach).ravel()
        signal = _fourier_sums(self._rows.angles_deg, weights * self._rows.values, self._reach)
        self._signal = np.pad(signal, np.column_stack([self._reach] * 2)).ravel()


def solution(shells: list[Shell]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The terms of a fit's first shells, the amount of each, and its variance."""
    terms = np.concatenate([shell.terms for shell in shells])
    amounts, variances = np.zeros((2, len(terms)))
    for shell in shells:
        amounts[: len(shell.directions)] += shell.directions @ shell.projections
        variances[: len(shell.directions)] += np.sum(shell.directions**2, axis=1)
    return terms, amounts, variances


def shell_terms(inner: int, outer: int, *, axis: int) -> np.ndarray:
    """The terms up to these half-orders of m and of q that reach the limit on one axis: 0 for m, 1 for q."""
    across = np.arange(-inner, inner + 1)
    along = [outer] if axis else np.arange(outer + 1)
    terms = np.stack(np.meshgrid(across, across, along, indexing="ij"), axis=-1).reshape(-1, 3)
    if not axis:
        terms = terms[np.abs(terms[:, :2]).max(axis=1) == inner]
    # One of each family of images: the last in the order of (q, m′, m).
    keys = thermal_images(terms) @ (2 * inner + 1) ** np.arange(3)
    return terms[keys[0] == keys.max(axis=0)]


def coefficients_of(terms: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """The array c[m, m′, q] of a sum of terms."""
    reach = np.abs(terms).max(axis=0)
    reach[:2] = reach[:2].max()
    coefficients = np.zeros(2 * reach + 1)
    for image in thermal_images(terms):
        coefficients[tuple((image * [1, -1, 1] + reach).T)] = amounts / _scales(terms)
    return coefficients


def waves(angles_deg: np.ndarray, reach: int) -> np.ndarray:
    """exp(i × order × angle) as (rows, orders), for half-orders from −reach to reach."""
    return np.exp(2j * np.outer(np.radians(angles_deg), np.arange(-reach, reach + 1)))


def _scales(terms: np.ndarray) -> np.ndarray:
    """The root of the number of different images."""
    return np.sqrt(4 / (thermal_images(terms) == terms).all(axis=2).sum(axis=0))


def _fourier_sums(angles_deg: np.ndarray, weights: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Over the rows and their mirror images, each at half weight."""
    sums = np.zeros((2 * reach[0] + 1, 2 * reach[1] + 1, reach[2] + 1))
    for start in range(0, len(weights), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        first, second, third = (waves(angles_deg[part, axis], reach[axis]) for axis in range(3))
        third = third[:, reach[2] :] * weights[part, None]
        for index, wave in enumerate(first.T):
            pair = second * wave[:, None]
            sums[index] += (pair.T @ third).real
    sums = np.concatenate([np.flip(sums[:, :, 1:]), sums], axis=2)
    return (sums + sums.transpose(1, 0, 2)[:, :, ::-1]) / 2
