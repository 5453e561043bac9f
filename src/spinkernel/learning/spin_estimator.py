"""What the two estimators share: reading raw features, tuning, and the kernel of new rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from spinkernel.errors import InputError
from spinkernel.files.cells import Kind
from spinkernel.hamiltonian import ORDER_STEP, random_couplings
from spinkernel.learning.candidates import AnyKernel, Candidate, candidates_for
from spinkernel.learning.columns import Features
from spinkernel.learning.encoding import DEFAULT_SPINS, LONG_TAU, PHASE_TAUS
from spinkernel.learning.grams import diagnose
from spinkernel.learning.learners import Learner, tune
from spinkernel.learning.preparation import Preparation, features_of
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
    _strength_name: ClassVar[str]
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
        return self.settle(self.candidates_[self.tuning_.best[0]], self.tuning_.strength)

    def prepare(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """The first step of `fit`, which simulates nothing: check and scale the rows, list `candidates_`."""
        # An earlier fit must not answer for these rows if this one fails.
        self.__dict__.pop("_model", None)
        features = self._read(X, reset=True)
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        targets = self._checked_targets(column_or_1d(y, warn=True))
        numbers = None if groups is None else pd.factorize(column_or_1d(groups), use_na_sentinel=False)[0]
        self._preparation = Preparation(features, self._named_ranges(), self.phases)
        inputs = self._preparation(features)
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

    def settle(self, candidate: Candidate, strength: float) -> Self:
        """The last step: fit one candidate to all rows. Their states are kept for the predictions."""
        inputs = self.training_.inputs
        self.candidate_, self.strength_ = candidate, strength
        self._bound = BoundKernel(candidate.kernel, candidate.angles(inputs))
        self.kernel_: Any = self._bound.kernel
        self.best_params_ = candidate.settings | {self._strength_name: strength}
        gram = self._bound()
        # Phases that are a whole period apart are not distinct.
        places = np.c_[np.cos(ORDER_STEP * inputs), np.sin(ORDER_STEP * inputs)] if self.phases else inputs
        self.diagnostics_ = diagnose(gram, places, self.training_.targets, self.task)
        self._model: Any = self._learner.fit(gram, strength)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = not self.phases
        return tags

    def _crosses(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """The kernel between these rows and the training rows, a batch at a time."""
        check_is_fitted(self)
        inputs = self._preparation(self._read(X, reset=False))
        for batch in batches(inputs, len(self.training_.inputs)):
            yield self._bound(self.candidate_.angles(batch))

    def _read(self, X: Any, *, reset: bool) -> Features:
        kinds = {} if reset else self._preparation.kinds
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
