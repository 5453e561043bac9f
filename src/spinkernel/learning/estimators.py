"""scikit-learn estimators that take raw features and tune the spin kernel inside `fit`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from spinkernel.config.own_data import TuningSettings
from spinkernel.errors import InputError
from spinkernel.files.cells import Kind
from spinkernel.hamiltonian import ORDER_STEP, random_couplings
from spinkernel.learning.candidates import AnyKernel, Candidate, candidates_for
from spinkernel.learning.encoding import DEFAULT_SPINS, LONG_TAU, PHASE_TAUS, WIDEST_SPAN_DEG, Features
from spinkernel.learning.grams import diagnose
from spinkernel.learning.learners import ClassWeight, Learner, learner_for, tune
from spinkernel.learning.preprocessing import Preprocessor, features_of
from spinkernel.learning.scaling import checked_span
from spinkernel.learning.tuning import Tuning, batches, tuning_bytes
from spinkernel.memory import require_memory
from spinkernel.simulation.spin_kernel import BoundKernel, SpinKernel


class Training(NamedTuple):
    features: Features
    targets: np.ndarray
    groups: np.ndarray | None
    inputs: np.ndarray
    """The features as scaled columns of numbers."""


class SpinEstimator(BaseEstimator):
    """What `SpinClassifier` and `SpinRegressor` share."""

    task: ClassVar[str]
    _regularisation_name: ClassVar[str]
    kernel: AnyKernel | Sequence[AnyKernel] | None
    spins: int
    tau: float | None
    phases: bool
    span_deg: float
    ranges: Mapping[Any, Sequence[float]] | None

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Tune by cross-validation, and then fit to all rows.

        Rows with one value of `groups`, such as repeated measurements of a sample, are left out together.
        """
        self.prepare(X, y, groups)
        self.tuning_ = self.cross_validate(each.gram(self.training_.inputs) for each in self.candidates_)
        return self.refit(self.candidates_[self.tuning_.best[0]], self.tuning_.regularisation)

    def prepare(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """The first step of `fit`, which simulates nothing: check and scale the rows, list `candidates_`."""
        # An earlier fit must not answer for these rows if this one fails.
        self.__dict__.pop("_model", None)
        features = self._read(X, reset=True)
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        targets = self._checked_targets(column_or_1d(y, warn=True))
        numbers = None if groups is None else pd.factorize(column_or_1d(groups), use_na_sentinel=False)[0]
        self._preprocessor = Preprocessor(features, self._named_ranges(), self.phases)
        inputs = self._preprocessor(features)
        check_consistent_length(inputs, targets, numbers)
        if numbers is not None and not numbers.any():
            raise InputError("all rows are in one group, so none can be left out to tune on")
        require_memory(tuning_bytes(len(inputs)), f"tuning on {len(inputs):,} rows")
        self.training_ = Training(features, targets, numbers, inputs)
        self._learner = self._make_learner(targets, numbers)
        self.candidates_ = candidates_for(
            self._kernels(), inputs.shape[1], widest_deg=checked_span(self.span_deg), phases=self.phases
        )
        return self

    def cross_validate(self, grams: Iterable[np.ndarray]) -> Tuning:
        """The second step, on the training Gram matrices of `candidates_`, wherever they were simulated."""
        return tune(self._learner, zip(range(len(self.candidates_)), grams, strict=True))

    def refit(self, candidate: Candidate, regularisation: float) -> Self:
        """The last step: fit one candidate to all rows. Their states are kept for the predictions."""
        inputs = self.training_.inputs
        self.candidate_, self.regularisation_ = candidate, regularisation
        self._bound = BoundKernel(candidate.kernel, candidate.angles(inputs))
        self.kernel_: Any = self._bound.kernel
        self.best_params_ = candidate.settings | {self._regularisation_name: regularisation}
        gram = self._bound()
        # Phases that are a whole period apart are not distinct.
        positions = np.c_[np.cos(ORDER_STEP * inputs), np.sin(ORDER_STEP * inputs)] if self.phases else inputs
        self.diagnostics_ = diagnose(gram, positions, self.training_.targets, self.task)
        self._model: Any = self._learner.fit(gram, regularisation)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = not self.phases
        return tags

    def _cross_kernels(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """The kernel between these rows and the training rows, a batch at a time."""
        check_is_fitted(self)
        inputs = self._preprocessor(self._read(X, reset=False))
        for batch in batches(inputs, len(self.training_.inputs)):
            yield self._bound(self.candidate_.angles(batch))

    def _read(self, X: Any, *, reset: bool) -> Features:
        kinds = {} if reset else self._preprocessor.kinds
        fewest_rows = 2 if reset else 1
        if isinstance(X, pd.DataFrame) or set(kinds.values()) - {Kind.NUMBER}:
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = pd.DataFrame(X)
            check_array(np.zeros(frame.shape), ensure_min_samples=fewest_rows)
        else:
            options = {"dtype": float, "ensure_all_finite": "allow-nan", "ensure_min_samples": fewest_rows}
            frame = pd.DataFrame(validate_data(self, X, reset=reset, **options))
        return features_of(frame, self._names(), kinds)

    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", map(str, range(self.n_features_in_))))

    def _named_ranges(self) -> dict[str, Sequence[float]]:
        by_position = dict(enumerate(self._names()))
        return {by_position.get(key, str(key)): given for key, given in (self.ranges or {}).items()}

    def _kernels(self) -> list[AnyKernel]:
        if self.kernel is None:
            if not (isinstance(self.spins, Integral) and self.spins >= 2):
                raise InputError(f"spins must be a whole number, and 2 or more, but is {self.spins!r}")
            usual = PHASE_TAUS if self.phases else [LONG_TAU]
            return [
                SpinKernel(random_couplings(self.spins), tau)
                for tau in (usual if self.tau is None else [self.tau])
            ]
        kernels = list(self.kernel) if isinstance(self.kernel, Sequence) else [self.kernel]
        if not kernels or not all(isinstance(kernel, AnyKernel) for kernel in kernels):
            raise InputError(
                f"kernel must be a SpinKernel, one from load_kernel, or a list of them, not {self.kernel!r}"
            )
        if self.tau is not None or self.spins != DEFAULT_SPINS:
            raise InputError(
                "a given kernel has its own spins and tau; leave those two out, or set them on it"
            )
        return kernels

    def _checked_targets(self, targets: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _make_learner(self, targets: np.ndarray, groups: np.ndarray | None) -> Learner:
        raise NotImplementedError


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
        best_params_: the choice: `tau` or `N`, `span_deg`, `repeats`, and `{regularisation}`.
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
        own="alphas: the values of λ that are tried, for a kernel scaled to unit variance.",
        regularisation="alpha",
    )
    task = "regression"
    _regularisation_name = "alpha"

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
            return np.concatenate([self._model(cross) for cross in self._cross_kernels(X)])
        return tuple(
            np.hstack(
                [(self._model(cross), self._model.deviations(cross)) for cross in self._cross_kernels(X)]
            )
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
        regularisation="C",
    )
    task = "classification"
    _regularisation_name = "C"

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
        return np.concatenate([self._model(cross) for cross in self._cross_kernels(X)])

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """(rows, classes), in the order of `classes_`, calibrated on the folds of the cross-validation."""
        return np.vstack([self._model.probabilities(cross) for cross in self._cross_kernels(X)])

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Each class's margin against its strongest rival. For two classes, that of the second alone."""
        margins = np.vstack([self._model.margins(cross) for cross in self._cross_kernels(X)])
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
