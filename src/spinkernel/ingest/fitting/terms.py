"""The Fourier terms of a kernel's series.

A term is a triple of orders, t = (m, −m′, q). Its basis function is cos(t·angles) plus its mirror image under
x ↔ x′, scaled to a mean square of 1. The angles are those of `hamiltonian.angle_differences`. With one
component, m = m′ = 0 and q is the coherence order.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP, swapped, thermal_images

# The highest m and q, by the number of components.
_HIGHEST_ORDERS = {1: (0, 512), 2: (40, 80)}
# Low artefact terms are enough to show pulse errors: odd orders with one component, and sines with two.
_HIGHEST_ODD_ORDER, _HIGHEST_SINES = 63, (6, 6, 8)
_ROWS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Terms:
    """A set of basis functions. Each has one coefficient in the fit."""

    orders: np.ndarray
    """Integers, (terms, 3)."""
    scales: np.ndarray
    """√n, where symmetry makes n entries of c[m, m′, q] equal. Each is the term's coefficient over √n."""
    is_sine: np.ndarray
    """True for a sine in place of the cosine. It changes its sign under x ↔ x′."""

    def __len__(self) -> int:
        return len(self.orders)

    def __getitem__(self, chosen: np.ndarray) -> "Terms":
        return Terms(self.orders[chosen], self.scales[chosen], self.is_sine[chosen])

    @cached_property
    def is_artefact(self) -> np.ndarray:
        """True for the terms that pulse errors add to the rows, and no kernel has: odd orders, and sines."""
        return (self.orders % ORDER_STEP).any(axis=1) | self.is_sine

    @cached_property
    def is_intensity(self) -> np.ndarray:
        """True for the kernel's terms with m = m′, which are never negative in a valid kernel."""
        return (self.orders[:, 0] == -self.orders[:, 1]) & ~self.is_artefact

    def design(self, angles_deg: np.ndarray) -> np.ndarray:
        """Return each basis function at each row of (rows, 3) angles, in the shape (rows, terms)."""
        design = np.empty((len(angles_deg), len(self)))
        for start in range(0, len(design), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            design[rows] = sum(np.cos(phases) for phases, _ in self._phases(angles_deg[rows]))
        design *= self.scales / 2
        return design

    def series(self, coefficients: np.ndarray, angles_deg: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the sum of the terms at each row, and its (rows, 3) derivatives per degree."""
        values, slopes = np.zeros(len(angles_deg)), np.zeros((len(angles_deg), 3))
        halves = (coefficients * self.scales / 2).astype(np.float32)
        for start in range(0, len(values), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            for phases, orders in self._phases(angles_deg[rows]):
                values[rows] += np.cos(phases) @ halves
                slopes[rows] -= np.sin(phases) @ (halves[:, None] * orders)
        return values, np.radians(slopes)

    def as_array(self, coefficients: np.ndarray) -> np.ndarray:
        """Arrange the terms' coefficients as c[m, m′, q], without the artefact terms.

        With one component, the first two axes have the length 1.
        """
        kept = ~self.is_artefact
        indices = self.orders[kept] // ORDER_STEP
        reach = np.abs(indices).max(axis=0)
        reach[:2] = reach[:2].max()
        array = np.zeros(2 * reach + 1)
        for image in thermal_images(indices):
            array[tuple((image * [1, -1, 1] + reach).T)] = (coefficients / self.scales)[kept]
        return array

    def _phases(self, angles_deg: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Return the arguments of the two cosines whose sum is each basis function.

        One belongs to the term itself, and one to its mirror image under x ↔ x′. Each is a pair: the (rows,
        terms) phases t·angles in radians, and the (terms, 3) orders t, which are their derivatives by the
        angles.
        """
        # Single precision errs by 10⁻⁶ of k at most, and its cosines are ten times as fast.
        angles = np.radians((angles_deg + 180) % 360 - 180).astype(np.float32)
        own, mirrored = self.orders.astype(np.float32), swapped(self.orders).astype(np.float32)
        # A sine is a cosine that lags by 90°. Its mirror image leads instead, and so has the other sign.
        lag = np.float32(np.pi / 2) * self.is_sine
        return [(angles @ own.T - lag, own), (angles @ mirrored.T + lag, mirrored)]


@cache
def all_terms(components: int, *, odd: bool) -> Terms:
    """Return every term that a fit may use, starting with the constant. `odd` is for one component only."""
    inner, outer = _HIGHEST_ORDERS[components]
    across, along = np.arange(-inner, inner + 1, ORDER_STEP), np.arange(0, outer + 1, ORDER_STEP)
    orders = np.stack(np.meshgrid(across, across, along), axis=-1).reshape(-1, 3)
    # Triples that symmetry makes equal are one term, which the triple with the largest key stands for.
    keys = thermal_images(orders) @ (2 * inner + 1) ** np.arange(3)
    orders = orders[keys[0] == keys.max(axis=0)]
    orders = orders[np.argsort(orders.any(axis=1), kind="stable")]
    odd_orders = np.outer(np.arange(1, odd * _HIGHEST_ODD_ORDER + 1, ORDER_STEP), [0, 0, 1])
    low = (np.abs(orders) <= _HIGHEST_SINES).all(axis=1) & (swapped(orders) != orders).any(axis=1)
    sines = odd_orders if components == 1 else orders[low]
    orders = np.concatenate([orders, odd_orders, sines])
    scales = np.sqrt(4 / (thermal_images(orders) == orders).all(axis=2).sum(axis=0))
    return Terms(orders, scales, np.arange(len(orders)) >= len(orders) - len(sines))
