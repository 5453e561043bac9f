"""scikit-learn estimators that take raw features and tune the spin kernel inside `fit`."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array

from spinkernel.config.own_data import TuningSettings
from spinkernel.errors import InputError
from spinkernel.learning.candidates import AnyKernel
from spinkernel.learning.encoding import DEFAULT_SPINS, WIDEST_SPAN_DEG
from spinkernel.learning.learners import ClassWeight, Learner, learner_for
from spinkernel.learning.spin_estimator import SpinEstimator

_SHARED_DOCUMENTATION = """
    `X` is an array of numbers, or a DataFrame whose columns may also hold categories, True and False, and
    dates. Values may be missing. The columns are standardised, and become the turns between the stages of
    Eq. 13. `fit` cross-validates nine spans of those turns, as one would a Gaussian's width.

    Args:
        kernel: a `SpinKernel`, a measured kernel from `load_kernel`, or a list of them to choose among.
            None simulates `spins` randomly coupled spins in the pure state.
        spins: how many, if `kernel` is None.
        tau: their evolution time, if `kernel` is None. None takes 2.56, or for phases tunes it.
        phases: whether `X` holds angles in radians, which are taken as they are.
        span_deg: the widest span that is tried. Narrower kernels come from repeating the features.
        ranges: the (low, high) that is scaled onto the span, for some features by name or by position.
        {own}

    Attributes:
        best_params_: the choice: `tau` or `N`, `span_deg`, `repeats`, and `{strength}`.
        kernel_: the chosen kernel.
        diagnostics_: the concentration, effective rank and alignment of its Gram matrix, and the rows that
            it cannot tell apart.
        candidates_, tuning_: all that was tried; `tuning_.losses` has a row for each candidate.

    Raises:
        InputError: from `fit`, for an impossible argument, a cell that cannot be read, or too little memory.
"""


class SpinRegressor(RegressorMixin, SpinEstimator):
    """Kernel ridge regression with the spin kernel, tuned by leaving out one row or group at a time."""

    __doc__ = f"{__doc__}\n" + _SHARED_DOCUMENTATION.format(
        own="alphas: the values of λ that are tried, for a kernel scaled to unit variance.", strength="alpha"
    )
    task = "regression"
    _strength_name = "alpha"

    def __init__(
        self,
        kernel: AnyKernel | Sequence[AnyKernel] | None = None,
        *,
        spins: int = DEFAULT_SPINS,
        tau: float | None = None,
        phases: bool = False,
        span_deg: float = WIDEST_SPAN_DEG,
        ranges: Mapping[Any, Sequence[float]] | None = None,
        alphas: Sequence[float] = TuningSettings.ridge_lambdas,
    ) -> None:
        self.kernel = kernel
        self.spins = spins
        self.tau = tau
        self.phases = phases
        self.span_deg = span_deg
        self.ranges = ranges
        self.alphas = alphas

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The prediction for each row. With `return_std`, a pair: those, and their standard deviations.

        A deviation is that of a new target about its prediction, noise included. It grows away from the
        training rows, as a Gaussian process's does, and is scaled to match the cross-validated errors.
        """
        if not return_std:
            return np.concatenate([self._model(cross) for cross in self._crosses(X)])
        return tuple(
            np.hstack([(self._model(cross), self._model.deviations(cross)) for cross in self._crosses(X)])
        )

    def _checked_targets(self, targets: np.ndarray) -> np.ndarray:
        return check_array(targets, dtype=float, ensure_2d=False, input_name="y", copy=True)

    def _make_learner(self, targets: np.ndarray, groups: np.ndarray | None) -> Learner:
        tuning = TuningSettings(ridge_lambdas=_positive(self.alphas, "alphas"))
        return learner_for(self.task, targets, tuning, groups)


class SpinClassifier(ClassifierMixin, SpinEstimator):
    """A support vector machine with the spin kernel, tuned on stratified folds."""

    __doc__ = f"{__doc__}\n" + _SHARED_DOCUMENTATION.format(
        own="""class_weight: how much an error on each class counts, in fitting, tuning and probabilities:
            a dict by class, or "balanced", which tunes for balanced accuracy. None counts all rows alike.
        Cs: the values of C that are tried, for a kernel scaled to unit variance.
        folds, random_state: the number of folds, and the seed that draws them.""",
        strength="C",
    )
    task = "classification"
    _strength_name = "C"

    def __init__(
        self,
        kernel: AnyKernel | Sequence[AnyKernel] | None = None,
        *,
        spins: int = DEFAULT_SPINS,
        tau: float | None = None,
        phases: bool = False,
        span_deg: float = WIDEST_SPAN_DEG,
        ranges: Mapping[Any, Sequence[float]] | None = None,
        class_weight: ClassWeight = None,
        Cs: Sequence[float] = TuningSettings.svm_penalties,
        folds: int = TuningSettings.folds,
        random_state: int | np.random.RandomState | None = TuningSettings.seed,
    ) -> None:
        self.kernel = kernel
        self.spins = spins
        self.tau = tau
        self.phases = phases
        self.span_deg = span_deg
        self.ranges = ranges
        self.class_weight = class_weight
        self.Cs = Cs
        self.folds = folds
        self.random_state = random_state

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row, which is also its most probable one."""
        return np.concatenate([self._model(cross) for cross in self._crosses(X)])

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """(rows, classes), in the order of `classes_`, calibrated on the folds of the cross-validation."""
        return np.vstack([self._model.probabilities(cross) for cross in self._crosses(X)])

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Each class's margin against its strongest rival. For two classes, that of the second alone."""
        margins = np.vstack([self._model.margins(cross) for cross in self._crosses(X)])
        return margins[:, 1] if len(self.classes_) == 2 else margins

    def _checked_targets(self, targets: np.ndarray) -> np.ndarray:
        targets = check_array(targets, dtype=None, ensure_2d=False, input_name="y", copy=True)
        check_classification_targets(targets)
        self.classes_ = np.unique(targets)
        if len(self.classes_) < 2:
            raise InputError("y holds one class, so there is nothing to tell apart")
        return targets

    def _make_learner(self, targets: np.ndarray, groups: np.ndarray | None) -> Learner:
        if not (isinstance(self.folds, Integral) and self.folds >= 2):
            raise InputError(f"folds must be a whole number, and 2 or more, but is {self.folds!r}")
        seed: Any = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        tuning = TuningSettings(svm_penalties=_positive(self.Cs, "Cs"), folds=self.folds, seed=seed)
        return learner_for(self.task, targets, tuning, groups, self.class_weight)


def _positive(values: Sequence[float], name: str) -> tuple[float, ...]:
    numbers = np.unique(np.asarray(values, float))
    if not (len(numbers) and np.isfinite(numbers).all() and numbers[0] > 0):
        raise InputError(f"{name} must hold positive numbers, but is {values!r}")
    return tuple(numbers.tolist())
