"""The sizes of a regression's prior, and the scatter of its rows, that the data make most probable.

Posteriors here are whitened: each row has a variance of 1, and each unknown a prior variance of 1.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from spinkernel.ingest.fitting.runs import rms

_MOST_CLIMBING_STEPS = 12
# In the logarithm of a size. The approximation behind it fails for sizes that the data do not see.
_MOST_DOUBT = 1


class SizeRule(Protocol):
    """A few parameters, with Gaussian priors, that set the prior standard deviations of many unknowns."""

    centres: np.ndarray
    spreads: np.ndarray

    def log_sizes(self, parameters: np.ndarray) -> np.ndarray: ...
    def slopes(self, parameters: np.ndarray) -> np.ndarray: ...


@dataclass
class LinearRule:
    """log(size) = features @ parameters."""

    features: np.ndarray
    centres: np.ndarray
    spreads: np.ndarray

    def log_sizes(self, parameters: np.ndarray) -> np.ndarray:
        return self.features @ parameters

    def slopes(self, parameters: np.ndarray) -> np.ndarray:
        return self.features


class LearntSizes:
    """The sizes of a prior, by a rule whose parameters the data choose."""

    def __init__(self, rule: SizeRule) -> None:
        self.parameters = rule.centres
        self._covariance = np.zeros((len(rule.centres),) * 2)
        self._damping = Damping()

    def sizes(self, rule: SizeRule) -> np.ndarray:
        """The root mean square over what the parameters may be: more than at their best values."""
        slopes = rule.slopes(self.parameters)
        doubt = np.minimum(np.sum(slopes @ self._covariance * slopes, axis=1), _MOST_DOUBT)
        # Nothing that has a rule exceeds 1: no intensity, drift or departure.
        return np.exp(np.clip(rule.log_sizes(self.parameters) + doubt, -40, 0))

    def surprise(self, rule: SizeRule) -> float:
        return float(np.sum(((self.parameters - rule.centres) / rule.spreads) ** 2) / 2)

    def learn(self, rule: SizeRule, means: np.ndarray, variances: np.ndarray) -> None:
        """Move on, given the posterior under the present sizes."""
        best, information = _most_probable(rule, self.parameters, np.log(self.sizes(rule)), means, variances)
        step = best - self.parameters
        step = self._damping.damped(step / max(1, np.abs(step).max()), information)
        self.parameters, self._covariance = self.parameters + step, np.linalg.inv(information)


class LearntScatter:
    """The variance that rows have beyond their noise, as a sum over a few causes."""

    def __init__(self, rows: int) -> None:
        self.excess = np.zeros(rows)
        self._amounts, self._damping = np.zeros(1), Damping()

    def learn(
        self, causes: np.ndarray, known: np.ndarray, residuals: np.ndarray, freedom: np.ndarray
    ) -> float:
        """`causes` is how much each row feels of each, and `known` its variance without them.

        Returns the typical change of a row's variance, relative to it.
        """
        patterns, before, variances = causes**2, self.excess, known + self.excess
        seen, weights = residuals**2 * variances / np.maximum(freedom, 1e-6), freedom / variances**2
        information = (patterns.T * weights) @ patterns
        best = _nonnegative_solution(information, patterns.T @ (weights * (seen - known)))
        self._amounts = self._amounts + self._damping.damped(best - self._amounts, information)
        self.excess = patterns @ self._amounts
        return rms((self.excess - before) / variances)


class Damping:
    """Shortens the steps of an iteration whenever one turns back on the last."""

    def __init__(self) -> None:
        self._share, self._last = 1.0, np.empty(0)

    def damped(self, step: np.ndarray, metric: np.ndarray) -> np.ndarray:
        turned = len(self._last) and self._last @ metric @ step < -(self._last @ metric @ self._last) / 2
        self._share = self._share / 2 if turned else min(1, 1.3 * self._share)
        self._last = step
        return self._share * step


def _most_probable(
    rule: SizeRule, start: np.ndarray, before: np.ndarray, means: np.ndarray, variances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The parameters that maximise the marginal likelihood, and their Fisher information.

    The posterior is that under the log sizes `before`. Each unknown is taken as measured by itself, as well
    as the others let it be. That needs no further matrix, and leads to the maximum when it is repeated.
    """
    variances = np.clip(variances, 1e-300, 1 - 1e-9)
    sharpness, measured = (1 - variances) / variances, means**2 / (variances * (1 - variances))

    def total_variances(parameters: np.ndarray) -> np.ndarray:
        return 1 + sharpness * np.exp(np.minimum(2 * (rule.log_sizes(parameters) - before), 60))

    def cost(parameters: np.ndarray) -> float:
        totals, surprise = total_variances(parameters), (parameters - rule.centres) / rule.spreads
        return float(np.sum(np.log(totals) + measured / totals) + surprise @ surprise) / 2

    best, lowest = start, cost(start)
    for _ in range(_MOST_CLIMBING_STEPS):
        totals = total_variances(best)
        slopes = rule.slopes(best) * (1 - 1 / totals)[:, None]
        gradient = slopes.T @ (measured / totals - 1) - (best - rule.centres) / rule.spreads**2
        information = 2 * slopes.T @ slopes + np.diag(rule.spreads**-2.0)
        step = np.linalg.solve(information, gradient)
        if step @ gradient < 0.01:
            break
        step /= max(1, np.abs(step).max())
        trials = ((cost(trial := best + share * step), trial) for share in (2, 1, 0.4, 0.1, 0.02))
        if (better := next((pair for pair in trials if pair[0] < lowest), None)) is None:
            break
        lowest, best = better
    return best, information


def _nonnegative_solution(normal: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Least squares with amounts ≥ 0, from a few normal equations, by coordinate descent."""
    amounts = np.zeros(len(target))
    for index in list(np.flatnonzero(normal.diagonal())) * 20:
        amounts[index] = max(
            0, amounts[index] + (target[index] - normal[index] @ amounts) / normal[index, index]
        )
    return amounts
