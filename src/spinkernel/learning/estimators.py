"""scikit-learn estimators that take raw features and tune the spin kernel inside `fit`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from numbers import Integral, Real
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
from spinkernel.files.cells import Kind, kind_of_values, missing_in
from spinkernel.hamiltonian import random_couplings
from spinkernel.learning.calibration import Calibration
from spinkernel.learning.candidates import AnyKernel, Candidate, candidates_for
from spinkernel.learning.encoding import DEFAULT_SPINS, LONG_TAU, PHASE_TAUS, WIDEST_SPAN_DEG, Features
from spinkernel.learning.learners import ClassWeight
from spinkernel.learning.preprocessing import as_pandas, features_of
from spinkernel.learning.scaling import checked_span
from spinkernel.learning.training import Samples, TrainingSet
from spinkernel.learning.tuning import batches, tuning_bytes
from spinkernel.memory import require_memory
from spinkernel.simulation.spin_kernel import BoundKernel, SpinKernel


class _Simulated(NamedTuple):
    """A candidate, its kernel with the training rows' states kept, and their Gram matrix."""

    candidate: Candidate
    bound: BoundKernel
    gram: np.ndarray


class SpinEstimator(BaseEstimator):
    """The base of `SpinClassifier` and `SpinRegressor`: reading, tuning and evaluating the kernel."""

    task: ClassVar[str]
    _regularisation_name: ClassVar[str]
    kernel: AnyKernel | Sequence[AnyKernel] | None
    spins: int
    tau: float | None
    phases: bool
    span_deg: float
    ranges: Mapping[Any, Sequence[float]] | None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
    ) -> Self:
        """Tune the kernel and the regularisation by cross-validation, and then fit to all rows.

        Args:
            X: the (rows, features) array or DataFrame.
            y: each row's target.
            sample_weight: how much each row counts. A weight of 2 is the same as giving the row twice, and
                only the ratios of the weights matter.
            groups: a label for each row, such as the patient. Rows with one label are left out together.
            times: a date or number for each row. Each fold then trains on earlier rows than it tests on.
        """
        training = self.prepare(X, y, sample_weight, groups=groups, times=times).training_

        # The chosen kernel is one of the last two that tuning evaluates on all rows.
        @lru_cache(maxsize=2)
        def simulated(index: int) -> _Simulated:
            return self._simulate(self.candidates_[index])

        grams = (each.gram(training.inputs[training.tuning_rows]) for each in self.candidates_)
        self.tuning_ = training.tune(enumerate(grams), lambda index: simulated(index).gram)
        chosen = simulated(self.tuning_.best[0])
        simulated.cache_clear()
        return self._fit_simulated(chosen, self.tuning_.regularisation)

    def prepare(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
        training_set: type[TrainingSet] = TrainingSet,
    ) -> Self:
        """Do the first step of `fit`, which simulates nothing: set `training_` and `candidates_`.

        The workflow and `load_model` call this and then `refit`, since they know the choice already.
        `training_set` is the class that preprocesses the rows.
        """
        # An earlier fit must not answer for these rows if this one fails.
        self.__dict__.pop("_model", None)
        features = self._read(X, like={})
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        if groups is not None and times is not None:
            raise InputError("fit takes groups or times, but not both")
        targets = self._checked_targets(column_or_1d(y, warn=True))
        weights = np.ones(len(targets)) if sample_weight is None else _checked_weights(sample_weight)
        samples = Samples(
            features,
            targets,
            weights,
            None
            if groups is None
            else pd.factorize(column_or_1d(groups), sort=True, use_na_sentinel=False)[0],
            None if times is None else _checked_times(times),
        )
        check_consistent_length(*features.values(), targets, weights, samples.groups, samples.times)
        samples = samples.select(weights > 0)
        require_memory(tuning_bytes(len(samples.targets)), f"tuning on {len(samples.targets):,} rows")
        settings, class_weight = self._task_settings(samples.targets)
        self.training_ = training_set(
            samples, self.task, settings, class_weight, self._named_ranges(), self.phases
        )
        self.candidates_ = candidates_for(
            self._kernels(),
            self.training_.inputs.shape[1],
            widest_deg=checked_span(self.span_deg),
            phases=self.phases,
        )
        return self

    def refit(self, candidate: Candidate, regularisation: float, **options: Any) -> Self:
        """Do the last step of `fit`: fit one candidate to all prepared rows. `options` go to the learner."""
        return self._fit_simulated(self._simulate(candidate), regularisation, **options)

    def _simulate(self, candidate: Candidate) -> _Simulated:
        """Compute a candidate's Gram matrix of the training rows, and keep their states for predictions."""
        bound = BoundKernel(candidate.kernel, candidate.angles(self.training_.inputs))
        return _Simulated(candidate, bound, bound())

    def _fit_simulated(self, simulated: _Simulated, regularisation: float, **options: Any) -> Self:
        """Fit the learner to a candidate's Gram matrix, and set the estimator's fitted attributes."""
        self.candidate_, self._bound, gram = simulated
        self.regularisation_ = regularisation
        self.kernel_: Any = self._bound.kernel
        self.best_params_ = self.candidate_.settings | {self._regularisation_name: regularisation}
        self.diagnostics_ = self.training_.diagnose(gram)
        self._model: Any = self.training_.learner.fit(gram, regularisation, **options)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = not self.phases
        return tags

    def _cross_kernels(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """Yield the kernel between these rows and the training rows, a batch of rows at a time."""
        check_is_fitted(self)
        inputs = self.training_.preprocessor(self._read(X, like=self.training_.samples.features))
        for batch in batches(inputs, len(self.training_.inputs)):
            yield self._bound(self.candidate_.angles(batch))

    def _read(self, X: Any, like: Features) -> Features:
        """Validate X and return its features. `like` holds the training features, and is empty in `fit`."""
        X, reset = as_pandas(X), not like
        fewest_rows = 2 if reset else 1
        if isinstance(X, pd.DataFrame) or set(map(kind_of_values, like.values())) - {Kind.NUMBER}:
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = pd.DataFrame(X)
            check_array(np.zeros(frame.shape), ensure_min_samples=fewest_rows)
        else:
            options = {"dtype": float, "ensure_all_finite": "allow-nan", "ensure_min_samples": fewest_rows}
            frame = pd.DataFrame(validate_data(self, X, reset=reset, **options))
        return features_of(frame, self._names(), like)

    def _names(self) -> list[str]:
        """Return the features' names: a DataFrame's columns, or else their positions as text."""
        return list(getattr(self, "feature_names_in_", map(str, range(self.n_features_in_))))

    def _named_ranges(self) -> dict[str, Sequence[float]]:
        """Return `ranges` with each feature's position replaced by its name."""
        by_position = dict(enumerate(self._names()))
        return {by_position.get(key, str(key)): given for key, given in (self.ranges or {}).items()}

    def _kernels(self) -> list[AnyKernel]:
        """Return the kernels to choose among: those given, or else simulated ones with random couplings."""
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
        """Return a copy of y, or raise `ValueError` if it does not suit this task."""
        raise NotImplementedError

    def _task_settings(self, targets: np.ndarray) -> tuple[TuningSettings, ClassWeight]:
        """Check the parameters of this task, and return its cross-validation settings and class weights."""
        raise NotImplementedError


_SHARED_DOCUMENTATION = """
    `X` is an array of numbers, or a pandas or polars DataFrame whose columns may also hold categories,
    True and False, dates and durations. Values may be missing. Each column is standardised, with its
    outliers clipped, and becomes the turn between two stages of Eq. 13. `fit` cross-validates nine spans
    of those turns, as one would a Gaussian's width. With more than 1,000 rows it searches the whole grid
    on a sample, and then the cells around the best one on all rows.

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
        kernel_: the chosen kernel. Of a measured kernel, it holds only the terms that the data determine.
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
        """Return the prediction for each row or, with `return_std`, those and their standard deviations.

        A standard deviation is that of a new target about its prediction, noise included. It grows away from
        the training rows, as in a Gaussian process. It is scaled to match the cross-validated errors,
        including their trend with the size of the prediction.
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

    def _task_settings(self, targets: np.ndarray) -> tuple[TuningSettings, ClassWeight]:
        return TuningSettings(ridge_lambdas=_positive(self.alphas, "alphas")), None


class SpinClassifier(ClassifierMixin, SpinEstimator):
    """A support vector machine with the spin kernel, calibrated and tuned on stratified folds."""

    __doc__ = f"{__doc__}\n" + _SHARED_DOCUMENTATION.format(
        own="""class_weight: the cost of an error on each class, in tuning and in `predict`: a dict by class,
            or "balanced", which aims at balanced accuracy. None counts all rows alike. Probabilities always
            follow the classes' real frequencies.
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
        """Return the class of each row: the one with the largest probability times `class_weight`."""
        return np.concatenate([self._model(cross) for cross in self._cross_kernels(X)])

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the (rows, classes) probabilities, in the order of `classes_`.

        They are calibrated by cross-validation, for the frequencies that the classes have in the training
        rows.
        """
        return np.vstack([self._model.probabilities(cross) for cross in self._cross_kernels(X)])

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return a score for each row and class, whose largest is that of the predicted class.

        For two classes there is one score for each row, which is positive for the second class.
        """
        margins = np.vstack([self._model.margins(cross) for cross in self._cross_kernels(X)])
        return margins[:, 1] if len(self.classes_) == 2 else margins

    def _checked_targets(self, targets: np.ndarray) -> np.ndarray:
        targets = check_array(targets, dtype=None, ensure_2d=False, input_name="y", copy=True)
        check_classification_targets(targets)
        return targets

    @property
    def class_weight_(self) -> np.ndarray:
        """The cost of an error on each class, in the order of `classes_`."""
        return self._model.costs

    @property
    def calibration_(self) -> Calibration:
        """The map from the machine's margins to probabilities."""
        return self._model.calibration

    def _task_settings(self, targets: np.ndarray) -> tuple[TuningSettings, ClassWeight]:
        """Set `classes_`, check the parameters, and return the tuning settings and class weights."""
        self.classes_ = np.unique(targets)
        if len(self.classes_) < 2:
            raise InputError("y holds one class, so there is nothing to tell apart")
        if not (isinstance(self.folds, Integral) and self.folds >= 2):
            raise InputError(f"folds must be a whole number, and 2 or more, but is {self.folds!r}")
        seed: Any = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        penalties = _positive(self.Cs, "Cs")
        return TuningSettings(svm_penalties=penalties, folds=self.folds, seed=int(seed)), self.class_weight


def _positive(values: Sequence[float], name: str) -> tuple[float, ...]:
    """Return a grid of hyperparameters in rising order, or raise `InputError` unless all are positive."""
    numbers = np.unique(np.asarray(values, float))
    if not (len(numbers) and np.isfinite(numbers).all() and numbers[0] > 0):
        raise InputError(f"{name} must hold positive numbers, but is {values!r}")
    return tuple(numbers.tolist())


def _checked_weights(sample_weight: ArrayLike) -> np.ndarray:
    """Return the weights as floats, or raise `InputError` if one is negative or all are zero."""
    weights = check_array(sample_weight, dtype=None, ensure_2d=False, input_name="sample_weight")
    # Texts of digits would be converted silently, and may well be meant as groups.
    if weights.ndim != 1 or not all(isinstance(each, Real) for each in weights.tolist()) or weights.min() < 0:
        raise InputError("sample_weight must hold a number of 0 or more for each row; groups go in groups=")
    if not weights.any():
        raise InputError("every sample_weight is zero, so there is nothing to learn from")
    return weights.astype(float)


def _checked_times(times: ArrayLike) -> np.ndarray:
    """Return the times as numbers or dates, or raise `InputError` if one is missing or is neither."""
    values = features_of(pd.DataFrame({"times": pd.Series(times)}), ["times"], {})["times"]
    if kind_of_values(values) is Kind.CATEGORY or missing_in(values).any():
        raise InputError("times must hold a date or a number for each row, with none missing")
    return values
