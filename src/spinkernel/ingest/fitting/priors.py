"""Empirical Bayes: choose the widths of the priors, and the scatter of the rows, by the marginal likelihood.

Each update takes the posterior of one whitened regression, in which every row and every prior has the
variance 1, and moves the hyperparameters θ towards the maximum of the marginal likelihood (the evidence).
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

_MOST_SCORING_STEPS = 12
# The largest variance of log σ that widens a prior. The Laplace approximation fails for σ that no row sees.
_MOST_LOG_VARIANCE = 1


class PriorFamily(Protocol):
    """The prior standard deviations σ of many unknowns, as a function of a few hyperparameters θ.

    The hyperparameters have independent Gaussian priors of their own, with these means and deviations.
    """

    hyper_means: np.ndarray
    hyper_stds: np.ndarray

    def log_stds(self, theta: np.ndarray) -> np.ndarray:
        """Return log σ of each unknown."""

    def jacobian(self, theta: np.ndarray) -> np.ndarray:
        """Return ∂ log σ / ∂θ, of the shape (unknowns, hyperparameters)."""


@dataclass
class LogLinearFamily:
    """The family of priors with log σ = features @ θ."""

    features: np.ndarray
    hyper_means: np.ndarray
    hyper_stds: np.ndarray

    def log_stds(self, theta: np.ndarray) -> np.ndarray:
        """Return log σ of each unknown."""
        return self.features @ theta

    def jacobian(self, theta: np.ndarray) -> np.ndarray:
        """Return ∂ log σ / ∂θ, which does not depend on θ."""
        return self.features


@dataclass
class VarianceComponents:
    """The family of priors with σᵢ² = Σⱼ (exp(θⱼ) sensitivityᵢⱼ)²: a sum over independent causes j."""

    sensitivities: np.ndarray
    hyper_means: np.ndarray
    hyper_stds: np.ndarray

    def log_stds(self, theta: np.ndarray) -> np.ndarray:
        """Return log σ of each unknown."""
        return np.log(self.sensitivities**2 @ np.exp(2 * theta)) / 2

    def jacobian(self, theta: np.ndarray) -> np.ndarray:
        """Return ∂ log σ / ∂θ, which is each cause's share of each variance."""
        parts = (self.sensitivities * np.exp(theta)) ** 2
        return parts / parts.sum(axis=1, keepdims=True)


class Hyperparameters:
    """The current estimate of the θ of a `PriorFamily`, with its covariance in the Laplace approximation.

    After `full_steps` updates, the n-th takes only `full_steps` / n of its step.
    """

    def __init__(self, family: PriorFamily, full_steps: int, start: np.ndarray | None = None) -> None:
        self._hyper_means, self._hyper_stds = family.hyper_means, family.hyper_stds
        self.theta = family.hyper_means if start is None else start
        self._covariance = np.zeros((len(self.theta),) * 2)
        self._updates, self._full_steps = 0, full_steps

    def prior_stds(self, family: PriorFamily) -> np.ndarray:
        """Return each σ as its root mean square over the uncertainty of θ: exp(log σ + Var log σ)."""
        jacobian = family.jacobian(self.theta)
        log_variances = np.minimum(np.sum(jacobian @ self._covariance * jacobian, axis=1), _MOST_LOG_VARIANCE)
        # No intensity, drift or random effect exceeds 1.
        return np.exp(np.clip(family.log_stds(self.theta) + log_variances, -40, 0))

    def negative_log_prior(self) -> float:
        """Return minus the logarithm of the prior density of θ, up to a constant."""
        return float(np.sum(((self.theta - self._hyper_means) / self._hyper_stds) ** 2) / 2)

    def update(
        self, family: PriorFamily, means: np.ndarray, variances: np.ndarray, *, longest_step: float = 1
    ) -> float:
        """Move θ towards the maximum of the evidence, given the whitened posterior under `prior_stds`.

        The step overshoots where unknowns can stand in for each other, as aliased orders and scatter do. So
        the steps shrink as 1/n (the Robbins–Monro schedule), which makes θ converge to a value that depends
        smoothly on the data.

        No θ moves by more than `longest_step`. Returns the distance to the maximum, in standard errors of θ.
        """
        used = np.log(self.prior_stds(family))
        best, information = _maximise_evidence(family, self.theta, used, means, variances)
        step = best - self.theta
        step /= max(1, np.abs(step).max() / longest_step)
        self._updates += 1
        share = min(1, self._full_steps / self._updates)
        self.theta = self.theta + share * step
        self._covariance += share * (np.linalg.inv(information) - self._covariance)
        return float(np.sqrt(step @ information @ step))


def _maximise_evidence(
    family: PriorFamily,
    start: np.ndarray,
    used_log_stds: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the θ that maximises the approximate evidence, by Fisher scoring, and its Fisher information.

    `means` μ and `variances` v are the whitened posterior of the unknowns under the priors `used_log_stds`.
    Dividing out each unknown's prior leaves what the data alone say of it: a measurement with the precision
    s = (1 − v) / v, which lies z standard errors from zero, where z² = μ² / (v (1 − v)). Taking these
    measurements as independent gives

        −2 log evidence = Σ [log t + z² / t],    t = 1 + s (σ(θ) / σ_used)².

    This has the exact gradient at σ_used, so repeating it leads to the exact maximum.
    """
    variances = np.clip(variances, 1e-300, 1 - 1e-9)
    precisions, z_squared = (1 - variances) / variances, means**2 / (variances * (1 - variances))

    def total_variances(theta: np.ndarray) -> np.ndarray:
        """Return t of each unknown. The exponent is limited, so that it cannot overflow."""
        return 1 + precisions * np.exp(np.minimum(2 * (family.log_stds(theta) - used_log_stds), 60))

    def cost(theta: np.ndarray) -> float:
        """Return minus the logarithm of the evidence times the prior of θ, up to a constant."""
        totals, from_prior = total_variances(theta), (theta - family.hyper_means) / family.hyper_stds
        return float(np.sum(np.log(totals) + z_squared / totals) + from_prior @ from_prior) / 2

    best, lowest = start, cost(start)
    for _ in range(_MOST_SCORING_STEPS):
        totals = total_variances(best)
        slopes = family.jacobian(best) * (1 - 1 / totals)[:, None]
        gradient = slopes.T @ (z_squared / totals - 1) - (best - family.hyper_means) / family.hyper_stds**2
        information = 2 * slopes.T @ slopes + np.diag(family.hyper_stds**-2.0)
        step = np.linalg.solve(information, gradient)
        if step @ gradient < 0.001:
            break
        step /= max(1, np.abs(step).max())
        # A backtracking line search.
        trials = ((cost(trial := best + share * step), trial) for share in (2, 1, 0.4, 0.1, 0.02))
        if (better := next((pair for pair in trials if pair[0] < lowest), None)) is None:
            break
        lowest, best = better
    return best, information
