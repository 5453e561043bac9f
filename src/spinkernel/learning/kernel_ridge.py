"""Kernel ridge regression on any Gram matrix, with an intercept that is not penalised.

The model f(x) = b + Σ αᵢ k(x, xᵢ) minimises Σ wᵢ (yᵢ − f(xᵢ))² + λ αᵀKα. Its errors on rows that are left out
have a closed form. With A = K + λ W⁻¹, u = A⁻¹1 and P = A⁻¹ − u uᵀ / Σu, the coefficients are α = P y.
Leaving out the rows g gives the errors (P_gg)⁻¹ α_g, whose covariance in the equivalent Gaussian process is
(P_gg)⁻¹.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve, eigh, lu_factor, lu_solve, solve_triangular
from scipy.special import ndtri
from sklearn import config_context
from sklearn.linear_model import GammaRegressor, RidgeCV

from spinkernel.learning.grams import GramScaler, gram_root, standardised
from spinkernel.learning.splits import Fold, rows_by_group

# Times the number of rows, the penalty on the trend of the log variance: a prior standard deviation of 0.5.
_TREND_PENALTY = 8


@dataclass(frozen=True, eq=False)
class RidgeLearner:
    """Cross-validates and fits kernel ridge regression for one set of targets, with any Gram matrix."""

    targets: np.ndarray
    regularisations: list[float]
    """The values of λ, rising."""
    weights: np.ndarray
    """The weight w of each row. Their mean is 1."""
    groups: np.ndarray | None = None
    """A label for each row. Rows with one label are left out together."""
    folds: list[Fold] | None = None
    """If given, cross-validation uses these folds, and does not leave out one row or group at a time."""
    noise_varies: bool = False
    """Whether the predicted standard deviation may depend on the size of the prediction."""

    def losses(self, gram: np.ndarray) -> np.ndarray:
        """Return the cross-validated, weighted mean squared error at each λ.

        Without groups or folds, `targets` may be (rows, outputs). The result is then (outputs, λ).
        """
        gram = standardised(gram)
        if self.folds is not None:
            return np.array([self._fold_loss(gram, each) for each in self.regularisations])
        if self.groups is not None:
            return np.average(self._group_errors(gram, self.groups) ** 2, axis=1, weights=self.weights)
        root = gram_root(gram)
        rows, rank = root.shape
        # RidgeCV is far quicker on a square matrix than on a nearly square one, and needs at least a column.
        features = np.pad(root, [(0, 0), (0, rows + 1 - rank if 2 * rank > rows else 1)])
        search = RidgeCV(self.regularisations, store_cv_results=True)
        with config_context(skip_parameter_validation=True):
            search.fit(features, self.targets, self.weights if np.ptp(self.weights) else None)
        return search.cv_results_.mean(axis=0).reshape(*self.targets.shape[1:], -1)

    def with_grid(self, regularisations: list[float]) -> "RidgeLearner":
        """Return the same learner, with these values of λ."""
        return replace(self, regularisations=regularisations)

    def fit(self, gram: np.ndarray, regularisation: float) -> "FittedRidge":
        """Fit the model to all rows, with this λ."""
        return FittedRidge(self, gram, regularisation)

    def fold_systems(
        self, gram: np.ndarray, regularisation: float
    ) -> Iterator[tuple[np.ndarray, np.ndarray, "_RidgeSystem"]]:
        """For each fold, yield its left-out rows, their kernel with the kept rows, and the fit to those."""
        for kept, rows in self.folds or ():
            noise = regularisation / self.weights[kept]
            yield (
                rows,
                gram[np.ix_(rows, kept)],
                _RidgeSystem(gram[np.ix_(kept, kept)], self.targets[kept], noise),
            )

    def _fold_loss(self, gram: np.ndarray, regularisation: float) -> float:
        """Return the weighted mean squared error on the rows that the folds leave out, at this λ."""
        errors, weights = [], []
        for rows, cross, system in self.fold_systems(gram, regularisation):
            errors.append(self.targets[rows] - system.predictions(cross))
            weights.append(self.weights[rows])
        return np.average(np.concatenate(errors) ** 2, weights=np.concatenate(weights))

    def _group_errors(self, gram: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Return the (λ, rows) errors of each row while its group is left out.

        One eigendecomposition serves every λ, since P = V diag(1 / (e + λ)) Vᵀ. Here e and W^−½ V are the
        eigenvalues and eigenvectors of W^½ K W^½, with K centred on the weighted mean.
        """
        means = gram @ self.weights / len(gram)
        centred = gram - means - means[:, None] + means @ self.weights / len(gram)
        # The intercept takes the constant vector. Adding a constant makes that the last eigenvector.
        centred += 2 * centred.diagonal().max() + 1
        roots = np.sqrt(self.weights)[:, None]
        values, vectors = eigh(roots * centred * roots.T, driver="evd", overwrite_a=True)
        vectors = roots * vectors[:, :-1]
        inverses = 1 / np.add.outer(self.regularisations, np.maximum(values[:-1], 0))
        coefficients = (inverses * ((self.targets - self.targets.mean()) @ vectors)) @ vectors.T
        errors = np.empty_like(coefficients)
        for rows in rows_by_group(groups):
            blocks = (vectors[rows] * inverses[:, None]) @ vectors[rows].T
            errors[:, rows] = np.linalg.solve(blocks, coefficients[:, rows, None])[..., 0]
        return errors


class FittedRidge:
    """A fitted model. Call it with the (new rows, training rows) kernel, for the predictions."""

    def __init__(self, learner: RidgeLearner, gram: np.ndarray, regularisation: float) -> None:
        self._learner, self._regularisation = learner, regularisation
        self._scaler = GramScaler(gram)
        self._system = _RidgeSystem(self._scaler(gram), learner.targets, regularisation / learner.weights)
        self._gram = None if learner.folds is None else gram

    def __call__(self, cross: np.ndarray) -> np.ndarray:
        """Return the predictions, given the (new rows, training rows) kernel."""
        return self._system.predictions(self._scaler(cross))

    def deviations(self, cross: np.ndarray) -> np.ndarray:
        """Return the standard deviation of each new target about its prediction, if k(x, x) = 1.

        It is the predictive deviation of the equivalent Gaussian process, noise included, rescaled so that
        the cross-validated errors of the training rows have unit variance.
        """
        scaled = self._scaler(cross)
        variances = self._regularisation + self._system.variances(scaled, self._scaler.diagonal(cross))
        return np.sqrt(variances * self._variance_factor(self._system.predictions(scaled)))

    @cached_property
    def _variance_factor(self) -> "_VarianceFactor":
        """The calibration of the predictive variance, fitted to the cross-validated errors on first use."""
        rows, errors, variances = self._left_one_out() if self._gram is None else self._left_folds_out()
        predictions = self._learner.targets[rows] - errors
        return _VarianceFactor(predictions, errors**2 / variances, self._learner.noise_varies)

    def _left_one_out(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return all rows, and the error and expected variance of each while it or its group is left out."""
        precision, coefficients = self._system.precision(), self._system.coefficients
        variances = 1 / precision.diagonal()
        errors = coefficients * variances
        if self._learner.groups is not None:
            for rows in rows_by_group(self._learner.groups):
                covariance = np.linalg.inv(precision[np.ix_(rows, rows)])
                errors[rows], variances[rows] = covariance @ coefficients[rows], covariance.diagonal()
        return np.arange(len(errors)), errors, variances

    def _left_folds_out(self) -> tuple[np.ndarray, ...]:
        """Return the rows that the folds leave out, and the error and expected variance of each."""
        assert self._gram is not None
        learner, gram, parts = self._learner, self._scaler(self._gram), []
        for rows, cross, system in learner.fold_systems(gram, self._regularisation):
            noise = self._regularisation / learner.weights[rows]
            errors = learner.targets[rows] - system.predictions(cross)
            parts.append((rows, errors, noise + system.variances(cross, gram.diagonal()[rows])))
        return tuple(map(np.concatenate, zip(*parts, strict=True)))


class _RidgeSystem:
    """The factorised matrix A = K + diag(noise) and its solution. It overwrites the Gram matrix K."""

    def __init__(self, gram: np.ndarray, targets: np.ndarray, noise: np.ndarray) -> None:
        """Solve for the coefficients α and the intercept. `noise` is λ over each row's weight."""
        # The intercept absorbs a constant in the kernel. Adding 1 keeps A well conditioned along that vector.
        gram += 1
        gram[np.diag_indices_from(gram)] += noise
        try:
            self._upper, _ = cho_factor(gram.T)
            self._solve = partial(cho_solve, (self._upper, False), check_finite=False)
        except LinAlgError:
            # At a tiny λ, rounding can leave A slightly indefinite.
            self._upper = None
            self._solve = partial(lu_solve, lu_factor(gram.T), check_finite=False)
        self._u, solved = self._solve(np.c_[np.ones(len(gram)), targets - targets.mean()]).T
        offset = solved.sum() / self._u.sum()
        self._intercept = targets.mean() + offset
        self.coefficients = solved - offset * self._u

    def predictions(self, cross: np.ndarray) -> np.ndarray:
        """Return b + Σ αᵢ k(x, xᵢ) for each row of the (new rows, training rows) kernel."""
        return self._intercept + cross @ self.coefficients

    def variances(self, cross: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
        """Return the posterior variance of f, k(x, x) − kᵀA⁻¹k + (1 − uᵀk)² / Σu, as in ordinary kriging."""
        cross = cross + 1
        if self._upper is None:
            explained = np.vecdot(cross, self._solve(cross.T).T)
        else:
            # With A = UᵀU it is |U⁻ᵀk|², which takes half the work.
            half = solve_triangular(self._upper, cross.T, trans="T", check_finite=False).T
            explained = np.vecdot(half, half)
        return np.maximum(diagonal + 1 - explained + (1 - cross @ self._u) ** 2 / self._u.sum(), 0)

    def precision(self) -> np.ndarray:
        """Return P = A⁻¹ − u uᵀ / Σu."""
        inverse = self._solve(np.eye(len(self._u), order="F"), overwrite_b=True)
        inverse -= np.outer(self._u, self._u / self._u.sum())
        return inverse


class _VarianceFactor:
    """The factor by which squared errors exceed their expected variance, as a function of the prediction.

    It is the mean of `ratios`. If it `varies`, its logarithm is linear in the normal score of the prediction,
    and is fitted by gamma regression. The errors of a skewed target usually grow with the prediction.
    """

    def __init__(self, predictions: np.ndarray, ratios: np.ndarray, varies: bool) -> None:
        """Fit the factor to the left-out rows. `ratios` are squared errors over expected variances."""
        self._mean, self._predictions = ratios.mean(), np.sort(predictions)
        self._scores = ndtri((np.arange(len(ratios)) + 0.5) / len(ratios))
        self._trend: Callable[[np.ndarray], np.ndarray] | None = None
        if varies and self._mean > 0:
            positive = np.maximum(ratios / self._mean, np.finfo(float).eps)
            model = GammaRegressor(alpha=_TREND_PENALTY / len(ratios))
            self._trend = model.fit(self._normal_scores(predictions), positive).predict

    def __call__(self, predictions: np.ndarray) -> np.ndarray:
        """Return the factor by which to multiply each prediction's variance: the mean, times any trend."""
        return self._mean * (self._trend(self._normal_scores(predictions)) if self._trend else 1)

    def _normal_scores(self, predictions: np.ndarray) -> np.ndarray:
        """Return the standard normal quantile of each prediction's rank among the cross-validated ones."""
        return np.interp(predictions, self._predictions, self._scores)[:, None]
