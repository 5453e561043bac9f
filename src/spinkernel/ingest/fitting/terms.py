"""The terms of a kernel's series, and how large each is expected to be.

A term is a triple t of orders, (m, −m′, q). It stands for the wave cos(t·angles) with its mirror image under
x ↔ x′, scaled to a mean square of 1, where the angles are those of `hamiltonian.angle_differences`.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP, swapped, thermal_images

# The highest m and q, by the number of components.
_HIGHEST_ORDERS = {1: (0, 512), 2: (40, 80)}
# Stray terms are a fault of the pulses, which the low ones show: odd orders with one component, sines with
# two.
_HIGHEST_ODD_ORDER, _HIGHEST_SINES = 63, (6, 6, 8)
_ROWS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Terms:
    orders: np.ndarray
    """Integers, (terms, 3)."""
    scales: np.ndarray
    """The root of the number of coefficients that each term shares out."""
    sines: np.ndarray
    """True for a sine in place of the cosine. It changes its sign under x ↔ x′."""

    def __len__(self) -> int:
        return len(self.orders)

    def __getitem__(self, chosen: np.ndarray) -> "Terms":
        return Terms(self.orders[chosen], self.scales[chosen], self.sines[chosen])

    @cached_property
    def stray(self) -> np.ndarray:
        """The terms that pulse errors add to the rows, and no kernel has: odd orders, and sines."""
        return (self.orders % ORDER_STEP).any(axis=1) | self.sines

    @cached_property
    def intensities(self) -> np.ndarray:
        """The kernel's terms with m = m′, which no valid kernel has negative."""
        return (self.orders[:, 0] == -self.orders[:, 1]) & ~self.stray

    def waves(self, angles_deg: np.ndarray) -> np.ndarray:
        """(rows, terms)."""
        waves = np.empty((len(angles_deg), len(self)))
        for start in range(0, len(waves), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            waves[rows] = sum(np.cos(phases) for phases, _ in self._phases(angles_deg[rows]))
        waves *= self.scales / 2
        return waves

    def series(self, amounts: np.ndarray, angles_deg: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sum of so much of each term at each row, and its slopes per degree as (rows, 3)."""
        values, slopes = np.zeros(len(angles_deg)), np.zeros((len(angles_deg), 3))
        halves = (amounts * self.scales / 2).astype(np.float32)
        for start in range(0, len(values), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            for phases, orders in self._phases(angles_deg[rows]):
                values[rows] += np.cos(phases) @ halves
                slopes[rows] -= np.sin(phases) @ (halves[:, None] * orders)
        return values, np.radians(slopes)

    def coefficients(self, amounts: np.ndarray) -> np.ndarray:
        """The array c[m, m′, q] without the stray terms. With one component, m = m′ = 0 alone."""
        even = ~self.stray
        steps = self.orders[even] // ORDER_STEP
        reach = np.abs(steps).max(axis=0)
        reach[:2] = reach[:2].max()
        coefficients = np.zeros(2 * reach + 1)
        for image in thermal_images(steps):
            coefficients[tuple((image * [1, -1, 1] + reach).T)] = (amounts / self.scales)[even]
        return coefficients

    def _phases(self, angles_deg: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        # Single precision errs by 10⁻⁶ of k at most, and its cosines are ten times as fast.
        angles = np.radians((angles_deg + 180) % 360 - 180).astype(np.float32)
        own, mirrored = self.orders.astype(np.float32), swapped(self.orders).astype(np.float32)
        lag = np.float32(np.pi / 2) * self.sines
        return [(angles @ own.T - lag, own), (angles @ mirrored.T + lag, mirrored)]


@cache
def all_terms(components: int, *, odd: bool) -> Terms:
    """Every term that a fit may use, starting with the constant. Odd orders are for one component only."""
    inner, outer = _HIGHEST_ORDERS[components]
    across, along = np.arange(-inner, inner + 1, ORDER_STEP), np.arange(0, outer + 1, ORDER_STEP)
    orders = np.stack(np.meshgrid(across, across, along), axis=-1).reshape(-1, 3)
    # One of each family of images.
    keys = thermal_images(orders) @ (2 * inner + 1) ** np.arange(3)
    orders = orders[keys[0] == keys.max(axis=0)]
    orders = orders[np.argsort(orders.any(axis=1), kind="stable")]
    cosines = np.outer(np.arange(1, odd * _HIGHEST_ODD_ORDER + 1, ORDER_STEP), [0, 0, 1])
    low = (np.abs(orders) <= _HIGHEST_SINES).all(axis=1) & (swapped(orders) != orders).any(axis=1)
    sines = cosines if components == 1 else orders[low]
    orders = np.concatenate([orders, cosines, sines])
    scales = np.sqrt(4 / (thermal_images(orders) == orders).all(axis=2).sum(axis=0))
    return Terms(orders, scales, np.arange(len(orders)) >= len(orders) - len(sines))


class Envelope:
    """The expected size of each term: a height × exp(−Σ (order / width)^power).

    The sum runs over q and, with two components, over m, m′ and m − m′. A power of 2 is the
    Gaussian of spin counting, and 1 an exponential. Stray terms, and those with m ≠ m′, are smaller by a
    factor. The parameters are the logarithms of the height, those two factors, the power and the widths.
    """

    def __init__(self, terms: Terms, components: int) -> None:
        first, second, q = terms.orders.T
        distances = [q] if components == 1 else [q, first, second, first + second]
        self._logs = np.log(np.maximum(np.abs(np.column_stack(distances)), 1e-30))
        self._width_of = np.array([0, 1, 1, 2][: len(distances)])
        self._factors = np.column_stack([np.ones(len(terms)), terms.stray, first != -second])
        self._log_scales = np.log(terms.scales)
        # What is believed before the data: each parameter's centre and standard deviation.
        widths = [(np.log(8), 1.5)] * (self._width_of.max() + 1)
        beliefs = [(np.log(0.15), 1.2), (np.log(0.003), 2.5), (np.log(0.5), 1), (np.log(1.3), 0.35), *widths]
        self.centres, self.spreads = np.transpose(beliefs)

    @staticmethod
    def with_large_strays(parameters: np.ndarray) -> np.ndarray:
        """For choosing terms: stray ones must take part even while they seem absent, or they stay so."""
        return np.where(np.arange(len(parameters)) == 1, np.log(0.05), parameters)

    def log_sizes(self, parameters: np.ndarray) -> np.ndarray:
        return self._log_scales + self._factors @ parameters[:3] - self._falls(parameters)[0].sum(axis=1)

    def slopes(self, parameters: np.ndarray) -> np.ndarray:
        """The derivatives of `log_sizes`, as (terms, parameters)."""
        falls, exponents = self._falls(parameters)
        by_width = np.exp(parameters[3]) * falls @ (self._width_of[:, None] == np.unique(self._width_of))
        return np.column_stack([self._factors, -np.sum(falls * exponents, axis=1), by_width])

    def _falls(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        exponents = np.clip(np.exp(parameters[3]) * (self._logs - parameters[4:][self._width_of]), -40, 5)
        return np.exp(exponents), exponents
