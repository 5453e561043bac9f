"""Kernel ridge regression on any Gram matrix, with an intercept that is not penalised."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import eigh, solve
from sklearn.linear_model import RidgeCV

from spinkernel.learning.grams import GramScaler, gram_root, standardised


@dataclass(frozen=True, eq=False)
class RidgeLearner:
    targets: np.ndarray
    regularisations: list[float]
    """The values of λ."""
    groups: np.ndarray | None = None
    """Rows of one group are left out together."""

    def losses(self, gram: np.ndarray) -> np.ndarray:
        """The mean squared error at each λ, of each row while it, or its whole group, is left out."""
        if self.groups is not None:
            errors, _ = self.left_out(_Spectrum(standardised(gram)), self.regularisations)
            return np.mean(errors**2, axis=1)
        root = gram_root(standardised(gram))
        rows, rank = root.shape
        # RidgeCV is far quicker on a square matrix than on a nearly square one, and needs at least a column.
        features = np.pad(root, [(0, 0), (0, rows + 1 - rank if 2 * rank > rows else 1)])
        search = RidgeCV(self.regularisations, store_cv_results=True).fit(features, self.targets)
        return search.cv_results_.mean(axis=0)

    def fit(self, gram: np.ndarray, regularisation: float) -> "FittedRidge":
        return FittedRidge(self, gram, regularisation)

    def left_out(self, spectrum: "_Spectrum", regularisations: list[float]) -> tuple[np.ndarray, np.ndarray]:
        """(regularisations, rows) errors of rows that are left out, and the variances that the model expects.

        With P = (K + λ)⁻¹ on centred vectors, a group g has the covariance (P_gg)⁻¹ and the errors
        (P_gg)⁻¹ (P y)_g, so nothing is fitted twice.
        """
        inverses = 1 / np.add.outer(regularisations, spectrum.values)
        weights = (inverses * (self.targets @ spectrum.vectors)) @ spectrum.vectors.T
        if self.groups is None:
            variances = 1 / (inverses @ spectrum.vectors.T**2)
            return weights * variances, variances
        errors, variances = np.empty_like(weights), np.empty_like(weights)
        for group in np.unique(self.groups):
            rows = self.groups == group
            vectors = spectrum.vectors[rows]
            for index, inverse in enumerate(inverses):
                covariance = np.linalg.inv((vectors * inverse) @ vectors.T)
                errors[index, rows] = covariance @ weights[index, rows]
                variances[index, rows] = covariance.diagonal()
        return errors, variances


class FittedRidge:
    """Call it with the kernel between new rows and the training rows, for their predictions."""

    def __init__(self, ridge: RidgeLearner, gram: np.ndarray, regularisation: float) -> None:
        self._ridge, self._regularisation = ridge, regularisation
        self._scale = GramScaler.of(gram)
        self._gram = self._scale(gram)
        system = self._gram + regularisation * np.eye(len(gram))
        self._weights = solve(system, ridge.targets - ridge.targets.mean(), assume_a="sym", overwrite_a=True)

    def __call__(self, cross: np.ndarray) -> np.ndarray:
        return self._ridge.targets.mean() + self._scale(cross) @ self._weights

    def deviations(self, cross: np.ndarray) -> np.ndarray:
        """The standard deviation of each new target about its prediction, for a kernel with k(x, x) = 1.

        It is that of the Gaussian process with this mean, noise included, and scaled so that the errors of
        the training rows, each left out in turn, have unit variance.
        """
        spectrum, amplitude = self._process
        explained = (self._scale(cross) @ spectrum.vectors) ** 2 @ (
            1 / (spectrum.values + self._regularisation)
        )
        noise = self._regularisation * (1 + 1 / len(self._gram))
        return np.sqrt(amplitude * (noise + np.maximum(self._scale.diagonal(cross) - explained, 0)))

    @cached_property
    def _process(self) -> tuple["_Spectrum", float]:
        spectrum = _Spectrum(self._gram)
        errors, variances = self._ridge.left_out(spectrum, [self._regularisation])
        return spectrum, float(np.mean(errors**2 / variances))


class _Spectrum:
    """The eigenvectors of a standardised Gram matrix, but for the constant one, which the intercept takes."""

    def __init__(self, gram: np.ndarray) -> None:
        # The trace is n, so adding 2 to every entry lifts the constant vector above all others, to 2n.
        values, vectors = eigh(gram + 2, driver="evd", overwrite_a=True)
        self.values, self.vectors = np.maximum(values[:-1], 0), vectors[:, :-1]
