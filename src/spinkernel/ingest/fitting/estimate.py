"""The kernel that a fit gives: its coefficients, its error at every angle, and the causes of that error.

The prior has a mean of zero, so it shrinks every coefficient as far as the rows leave it open. At a sharp
peak these shrinkages add up: intensities are positive, and the other terms tend to have the sign of their
fit. With the whitened posterior covariance Σ and the expected true coefficients e, the fit falls short by

    bias = Σ e.

This *shrinkage-bias correction* is added to the estimate, and in full to its error.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP, PERIOD_DEG, swapped
from spinkernel.ingest.fitting.artefacts import Unknown
from spinkernel.ingest.fitting.model import Fit
from spinkernel.ingest.fitting.runs import rms
from spinkernel.ingest.fitting.valid_kernels import on_grid

BAND = 1.96
"""The half-width of the 95% band, in standard errors."""
# The points of the grid of errors along each of the three angles, by the number of components.
_GRIDS = {1: (1, 1, 720), 2: (32, 32, 64)}
_TERMS_AT_ONCE = 128
# A term that the rows half resolve is fitted at half its size, and one that they resolve at its own.
_TRUTH_OVER_FIT = 1.5
# More rows tell neither background from the sample's signal, nor which run is right.
_SYSTEMATIC: list[Unknown | None] = [Unknown.OFFSET, Unknown.RANDOM_EFFECT]


@dataclass(frozen=True, eq=False)
class Estimate:
    """The bias-corrected kernel of a fit, and what follows from its posterior."""

    fit: Fit

    @cached_property
    def term_coefficients(self) -> np.ndarray:
        """The coefficient of each of the fit's terms, with the bias correction."""
        count = len(self.fit.terms)
        return (self.fit.posterior.mean * self.fit.prior_stds)[:count] + self.covariance_root[:, -1]

    @cached_property
    def covariance_root(self) -> np.ndarray:
        """R, where R Rᵀ is the covariance of `term_coefficients`. Its last column is the bias correction."""
        terms, root = self.fit.terms, self.fit.posterior.root[: len(self.fit.terms)]
        fitted = self.fit.posterior.mean[: len(terms)] * ~terms.is_artefact
        # An intensity is expected at its prior standard deviation. The constant term is not shrunk.
        expected = np.where(terms.is_intensity, 1, _TRUTH_OVER_FIT * fitted)
        bias = root @ _at_fixed_mean_effect(self.fit, expected[1:] @ root[1:])
        return np.column_stack([root, bias]) * self.fit.prior_stds[: len(terms), None]

    @cached_property
    def coefficients(self) -> np.ndarray:
        """The kernel as c[m, m′, q]. With one component, the first two axes have the length 1."""
        return self.fit.terms.as_array(self.term_coefficients)

    def typical_coefficient_error(self) -> float:
        """Return the median error of the coefficients that the rows determine more than the prior does."""
        terms, errors = self.fit.terms, np.linalg.norm(self.covariance_root, axis=1)
        is_measured = ~terms.is_artefact & (errors < self.fit.prior_stds[: len(terms)] / 2)
        return float(np.median((errors / terms.scales)[is_measured if is_measured.any() else 0]))

    @cached_property
    def errors(self) -> np.ndarray:
        """The standard error of k on a regular grid over one period of the three angles.

        The variance is Σₛₜ Cov(cₛ, cₜ) φₛ φₜ. A product of two cosines is a sum of two, so this is a Fourier
        series as well, whose coefficients are summed here and then transformed.
        """
        terms, shape = self.fit.terms, _GRIDS[self.fit.components]
        root = (self.covariance_root * terms.scales[:, None] / 2)[~terms.is_artefact]
        indices = terms.orders[~terms.is_artefact] // ORDER_STEP
        spectrum = np.zeros(np.prod(shape))
        for start in range(0, len(indices), _TERMS_AT_ONCE):
            part = slice(start, start + _TERMS_AT_ONCE)
            # The covariance is symmetric, so pairs with later terms count twice.
            later, covariance = indices[start:], root[part] @ root[start:].T
            covariance[:, _TERMS_AT_ONCE:] *= 2
            for other in (later, -later, swapped(later), -swapped(later)):
                sums = [(indices[part, axis, None] + other[:, axis]).ravel() for axis in range(3)]
                spectrum += np.bincount(
                    np.ravel_multi_index(sums, shape, "wrap"), covariance.ravel(), len(spectrum)
                )
        half = np.fft.fftn(spectrum.reshape(shape)).real / 2
        # The other half is its mirror image under x ↔ x′.
        mirrored = np.roll(half.transpose(1, 0, 2)[:, :, ::-1], 1, axis=2)
        return np.sqrt(np.maximum(half + mirrored, 0) + self.fit.truncation_error**2)

    @property
    def worst_error(self) -> float:
        """The half-width of the 95% band where it is widest."""
        return BAND * float(self.errors.max())

    def at(self, angles_deg: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the series, artefact terms included, and its standard error at (rows, 3) angles."""
        design = self.fit.terms.design(angles_deg)
        errors = np.hypot(np.linalg.norm(design @ self.covariance_root, axis=1), self.fit.truncation_error)
        return design @ self.term_coefficients, errors

    def significant_distance(self, other: "Estimate") -> float:
        """Return the root mean square of what two kernels differ by beyond three times their error."""
        one, two = (on_grid(each.coefficients, self.errors.shape) for each in (self, other))
        return rms(np.maximum(np.abs(one - two) - 3 * np.hypot(self.errors, other.errors), 0))

    def artefact_size(self) -> tuple[float, float]:
        """Return the root mean square that artefact terms add to the rows, and that of their error."""
        chosen = self.fit.terms.is_artefact
        size, by_noise = (
            np.linalg.norm(each[chosen]) for each in (self.term_coefficients, self.covariance_root)
        )
        return float(size), float(by_noise)

    @cached_property
    def error_budget(self) -> dict[Unknown | None, float]:
        """The share of the variance at the worst angle due to each kind of unknown, and to noise (None).

        A whitened unknown β contributes Cov(β, k)² through its prior. The rest comes from the rows' noise.
        """
        fit, root = self.fit, self.fit.posterior.root
        worst = np.divide(np.unravel_index(self.errors.argmax(), self.errors.shape), self.errors.shape)
        functions = fit.terms.design(PERIOD_DEG * worst[None])[0] * ~fit.terms.is_artefact
        *root_of_k, bias = functions @ self.covariance_root
        parts = np.bincount(fit.kinds, (root @ root_of_k) ** 2, len(Unknown))
        noise = max(np.dot(root_of_k, root_of_k) - parts.sum(), 0)
        parts[Unknown.TERM] += bias**2 + fit.truncation_error**2
        total = noise + parts.sum()
        return {None: noise / total} | {kind: parts[kind] / total for kind in Unknown}

    def main_cause(self, error_limit: float) -> Unknown | None:
        """Return the largest part of `error_budget` or, if no rows would do, its largest systematic part."""
        causes = list(self.error_budget) if self._reduction_needed(error_limit) > 0 else _SYSTEMATIC
        return max(causes, key=self.error_budget.__getitem__)

    def rows_needed(self, error_limit: float, noise: float) -> int | None:
        """Estimate how many more rows of this noise bring the worst error down to the limit.

        The rows are taken to be spread over all angles. Returns None if no number of rows would.

        `error_limit` bounds `worst_error`, and `noise` is one row's standard deviation, both in units of k.
        """
        if (reduction := self._reduction_needed(error_limit)) <= 0:
            return None
        root = self.covariance_root[~self.fit.terms.is_artefact]
        # The variance of the terms that the fit left out is shared equally among as many as it took.
        truncated = np.full(len(root), self.fit.truncation_error**2 / len(root))
        variances = np.append(np.linalg.eigvalsh(root @ root.T), truncated)
        # n evenly spread rows take a variance v to v / (1 + n v / noise²). What remains adds to their noise.
        counts = np.geomspace(1, 1e9, 400)
        remaining = np.sum(variances / (1 + np.outer(counts, variances) / noise**2), axis=1)
        enough = remaining <= reduction * variances.sum()
        return int(np.ceil((counts * (1 + remaining / noise**2))[enough].min())) if enough.any() else None

    def _reduction_needed(self, error_limit: float) -> float:
        """Return the factor by which the variance that is not systematic must fall, to reach the limit."""
        systematic = sum(self.error_budget[kind] for kind in _SYSTEMATIC)
        return ((error_limit / self.worst_error) ** 2 - systematic) / max(1 - systematic, 1e-9)


def _at_fixed_mean_effect(fit: Fit, move: np.ndarray) -> np.ndarray:
    """Condition a move of the unknowns, `posterior.root @ move`, on leaving the mean random effect at zero.

    The fit holds that mean at zero, so the kernel has lost nothing to it that the bias correction should add.
    """
    runs, is_effect = len(fit.runs), fit.kinds == Unknown.RANDOM_EFFECT
    if runs == 1:
        return move
    roots = fit.posterior.root[is_effect].reshape(runs, 2, -1)
    within_runs = fit.posterior.variances[is_effect].reshape(runs, 2) - np.sum(roots**2, axis=2)
    root_of_sum = roots.sum(axis=0)
    covariance = root_of_sum @ root_of_sum.T + np.diag(within_runs.sum(axis=0))
    return move - root_of_sum.T @ np.linalg.solve(covariance, root_of_sum @ move)
