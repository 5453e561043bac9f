"""What a fit says of the kernel: its coefficients, its error at every angle, and where that error comes from.

The prior pulls every term towards zero, as far as the rows leave it open. That blunts a sharp peak, where all
terms pull one way: intensities are positive, and the other terms tend to have the sign that the fit gives
them. What is thus expected to be missing, the *shortfall*, is added to the estimate, and to its error in
full.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP, PERIOD_DEG, orders, swapped
from spinkernel.ingest.fitting.artefacts import Unknown, departure_shapes
from spinkernel.ingest.fitting.model import Fit
from spinkernel.ingest.fitting.runs import rms


def eigenvalues(coefficients: np.ndarray) -> np.ndarray:
    """Those of all matrices c[:, :, q], largest first. With one component they are the intensities I_m."""
    blocks = coefficients[:, None, None] if coefficients.ndim == 1 else np.moveaxis(coefficients, 2, 0)
    return np.sort(np.linalg.eigvalsh(blocks), axis=None)[::-1]


def repaired(coefficients: np.ndarray) -> np.ndarray:
    """The c[m, m′, q] nearest to these, in root mean square, whose eigenvalues are ≥ 0 and sum to 1.

    The true kernel is such a one, so this can only come nearer to it. All eigenvalues are lowered alike, and
    those that are then negative become zero.
    """
    values, vectors = np.linalg.eigh(np.moveaxis(coefficients, 2, 0))
    descending = np.sort(values, axis=None)[::-1]
    lowering = np.max((np.cumsum(descending) - 1) / np.arange(1, values.size + 1))
    blocks = (vectors * np.maximum(values - lowering, 0)[:, None, :]) @ vectors.transpose(0, 2, 1)
    return np.moveaxis(blocks, 0, 2)


def repair_size(fitted: np.ndarray, valid: np.ndarray) -> float:
    """The largest change of k, with the division that sets k(x, x) = 1."""
    after = on_grid(valid)
    norms = np.sqrt(np.maximum(np.diagonal(after[:, :, 0]), 1e-12))
    return float(np.abs(after / np.outer(norms, norms)[:, :, None] - on_grid(fitted)).max())


def on_grid(coefficients: np.ndarray, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """k over a whole period of each of its three angles, by default twice as densely as its orders need."""
    first, _, third = (
        np.exp(1j * np.outer(np.linspace(0, np.pi, points, endpoint=False), orders(length)))
        for length, points in zip(
            coefficients.shape, shape or np.multiply(2, coefficients.shape), strict=True
        )
    )
    return np.einsum("mnq,um,vn,wq->uvw", coefficients, first, first.conj(), third, optimize=True).real


BAND = 1.96
"""The half-width of the 95% band, in standard errors."""
_GRIDS = {1: (1, 1, 720), 2: (32, 32, 64)}
_TERMS_AT_ONCE = 128
# A term that the rows half resolve is fitted at half its size, and one that they resolve at its own.
_TRUTH_OVER_FIT = 1.5
# More rows tell neither foreign signal from the sample's, nor which run is right.
_LASTING: list[Unknown | None] = [Unknown.OFFSET, Unknown.DEPARTURE]


@dataclass(frozen=True, eq=False)
class Estimate:
    fit: Fit

    @cached_property
    def amounts(self) -> np.ndarray:
        """Of each of the fit's terms."""
        count = len(self.fit.terms)
        return (self.fit.posterior.mean * self.fit.sizes)[:count] + self._root[:, -1]

    @cached_property
    def coefficients(self) -> np.ndarray:
        """c[m, m′, q], with m = m′ = 0 alone for one component."""
        return self.fit.terms.coefficients(self.amounts)

    @cached_property
    def errors(self) -> np.ndarray:
        """The standard error of k on a regular grid over one period of the three angles."""
        terms, shape = self.fit.terms, _GRIDS[self.fit.components]
        root = (self._root * terms.scales[:, None] / 2)[~terms.stray]
        steps = terms.orders[~terms.stray] // ORDER_STEP
        # A product of two cosines is a sum of two, so the variance is a series as well.
        spectrum = np.zeros(np.prod(shape))
        for start in range(0, len(steps), _TERMS_AT_ONCE):
            part = slice(start, start + _TERMS_AT_ONCE)
            # Pairs with later terms stand for those in the other order too.
            later, covariance = steps[start:], root[part] @ root[start:].T
            covariance[:, _TERMS_AT_ONCE:] *= 2
            for other in (later, -later, swapped(later), -swapped(later)):
                sums = [(steps[part, axis, None] + other[:, axis]).ravel() for axis in range(3)]
                spectrum += np.bincount(
                    np.ravel_multi_index(sums, shape, "wrap"), covariance.ravel(), len(spectrum)
                )
        half = np.fft.fftn(spectrum.reshape(shape)).real / 2
        mirrored = np.roll(half.transpose(1, 0, 2)[:, :, ::-1], 1, axis=2)
        return np.sqrt(np.maximum(half + mirrored, 0) + self.fit.left_out**2 + self._between_runs)

    @property
    def worst_error(self) -> float:
        """The half-width of the 95% band where it is widest."""
        return BAND * float(self.errors.max())

    @property
    def rms_error(self) -> float:
        return float(np.sqrt(np.mean(self.errors**2)))

    def at(self, angles_deg: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The series, stray terms included, and its standard error."""
        waves = self.fit.terms.waves(angles_deg)
        return waves @ self.amounts, np.hypot(np.linalg.norm(waves @ self._root, axis=1), self.fit.left_out)

    def typical_coefficient_error(self) -> float:
        """The median over the coefficients that the rows determine more than the prior does."""
        terms, spreads = self.fit.terms, np.linalg.norm(self._root, axis=1)
        measured = ~terms.stray & (spreads < self.fit.sizes[: len(terms)] / 2)
        return float(np.median((spreads / terms.scales)[measured if measured.any() else 0]))

    def coefficient_errors(self) -> np.ndarray:
        return self.fit.terms.coefficients(np.linalg.norm(self._root, axis=1))

    def sure_distance(self, other: "Estimate") -> float:
        """The root mean square of what two kernels differ by beyond three times their error."""
        one, two = (on_grid(each.coefficients, self.errors.shape) for each in (self, other))
        return rms(np.maximum(np.abs(one - two) - 3 * np.hypot(self.errors, other.errors), 0))

    def cluster_size(self) -> tuple[float, float]:
        """K = 2 Σ m² I_m of a kernel of one component, and its standard error."""
        terms = self.fit.terms
        weights = 2 * terms.orders[:, 2] ** 2 * terms.scales * ~terms.stray
        size = float(weights @ self.amounts)
        # Near the peak, the two shapes of departure are 1 and 4 times 1 − k, which is proportional to K.
        between_runs = size * np.linalg.norm(self.fit.doubt_of_pool * [1, 4])
        return size, float(np.hypot(np.linalg.norm(weights @ self._root), between_runs))

    def stray_weight(self) -> tuple[float, float]:
        """The root mean square that stray terms add to the rows, and what noise alone would make of it."""
        odd = self.fit.terms.stray
        return float(np.linalg.norm(self.amounts[odd])), float(np.linalg.norm(self._root[odd]))

    @cached_property
    def causes(self) -> dict[Unknown | None, float]:
        """The shares of the variance at the worst angle: of each kind of unknown, and of noise (None)."""
        fit, root = self.fit, self.fit.posterior.root
        worst = np.divide(np.unravel_index(self.errors.argmax(), self.errors.shape), self.errors.shape)
        waves = fit.terms.waves(PERIOD_DEG * worst[None])[0] * ~fit.terms.stray
        *spread, shortfall = waves @ self._root
        parts = np.bincount(fit.kinds, (root @ spread) ** 2, len(Unknown))
        noise = max(np.dot(spread, spread) - parts.sum(), 0)
        parts[Unknown.TERM] += shortfall**2 + fit.left_out**2
        parts[Unknown.DEPARTURE] += self._between_runs.flat[self.errors.argmax()]
        total = noise + parts.sum()
        return {None: noise / total} | {kind: parts[kind] / total for kind in Unknown}

    def main_cause(self, error_limit: float) -> Unknown | None:
        """Of the worst error or, if more rows could not bring that to the limit, of what would stay."""
        causes = list(self.causes) if self._share_to_reach(error_limit) > 0 else _LASTING
        return max(causes, key=self.causes.__getitem__)

    def rows_needed(self, error_limit: float, noise: float) -> int | None:
        """About how many more rows of this noise, spread over all angles, bring the worst error to the limit.

        None if more rows would not.
        """
        if (share := self._share_to_reach(error_limit)) <= 0:
            return None
        root = self._root[~self.fit.terms.stray]
        # The terms left out are as many again, none larger than the smallest that was taken.
        variances = np.append(
            np.linalg.eigvalsh(root @ root.T), np.full(len(root), self.fit.left_out**2 / len(root))
        )
        # n even rows take a variance v to v / (1 + n v / noise²). What is still unknown adds to their noise.
        counts = np.geomspace(1, 1e9, 400)
        remaining = np.sum(variances / (1 + np.outer(counts, variances) / noise**2), axis=1)
        enough = remaining <= share * variances.sum()
        return int(np.ceil((counts * (1 + remaining / noise**2))[enough].min())) if enough.any() else None

    def _share_to_reach(self, error_limit: float) -> float:
        """To what share the part of the variance that more rows lower must fall."""
        lasting = sum(self.causes[kind] for kind in _LASTING)
        return ((error_limit / self.worst_error) ** 2 - lasting) / max(1 - lasting, 1e-9)

    @cached_property
    def _between_runs(self) -> np.ndarray:
        """The variance that scatter between the runs adds, on the grid of `errors`."""
        values = on_grid(self.coefficients, _GRIDS[self.fit.components])
        return departure_shapes(values) ** 2 @ self.fit.doubt_of_pool**2

    @cached_property
    def _root(self) -> np.ndarray:
        """A root of the covariance of the amounts. Its last column is the shortfall."""
        terms, root = self.fit.terms, self.fit.posterior.root[: len(self.fit.terms)]
        fitted = self.fit.posterior.mean[: len(terms)] * ~terms.stray
        expected = np.where(terms.intensities, 1, _TRUTH_OVER_FIT * fitted)
        shortfall = root @ (expected[1:] @ root[1:])
        return np.column_stack([root, shortfall]) * self.fit.sizes[: len(terms), None]
