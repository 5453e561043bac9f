"""The kernel as users call it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.engines.propagator import Propagator
from spinkernel.errors import InputError
from spinkernel.kernels.angles import checked_angles
from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import FourierKernel
from spinkernel.progress import with_progress
from spinkernel.simulation.probes import DEFAULT_TOLERANCE, FEWEST_DRAWS_FOR_AN_ERROR, draw_count
from spinkernel.simulation.pure import pure_gram, pure_series
from spinkernel.simulation.spin_model import SpinModel
from spinkernel.simulation.thermal import thermal_gram, thermal_series


@dataclass(eq=False, repr=False)
class SpinKernel:
    """The kernel of spins that evolve for a time `tau` under H(x) for each component of the input in turn.

    H(x) is H(0) = Σ d (IyIy − IxIx) turned about z by x, and U(x) is the product of the components'
    evolutions, x₁ first. `kernel(X, Y)` is the Gram matrix of (samples, components) angles in radians:

        kernel = SpinKernel(random_couplings(12), tau=0.5)
        SVC(kernel=kernel).fit(angles, classes)

    Args:
        couplings: the symmetric (n, n) matrix d of Eq. 14, for 2 to 64 spins.
        tau: the time for each component, in the inverse of the couplings' unit.
        step: the Trotter step of Eq. 15, shortened if need be to divide `tau`; None is exact evolution. A
            step is taken as given, however coarse.
        state: "pure" is the paper's simulated kernel, |⟨0|U†(x′) U(x)|0⟩|². "thermal" is Eq. 11, which NMR
            measures: Tr(A(x) A(x′)) / Tr(Iz²) with A = U Iz U†.
        engine: "native", or "qulacs", which needs a `step`.
        seed: fixes the random vectors from which the thermal kernel is estimated above 10 spins.
        tolerance: bounds the error of that estimate. Time goes as its inverse square.

    Raises:
        InputError: for a bad setting or angle, and for a call that cannot fit in memory.
    """

    couplings: ArrayLike
    tau: float
    step: float | None = None
    state: str = "pure"
    engine: str = "native"
    seed: int = 0
    tolerance: float = DEFAULT_TOLERANCE

    def __post_init__(self) -> None:
        self._model()

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> np.ndarray:
        """The Gram matrix of (samples, components) angles in radians, with k(x, x) = 1."""
        left, right = checked_angles(X, Y)
        if left.shape[1] <= 2:
            return self.series(left.shape[1])(left, right)
        model = self._model()
        if model.state == "pure":
            return pure_gram(_propagator(model, left, right), left, right)
        draws = _gram_draws(model, left, right, draw_count(model.spins, model.tolerance))
        totals = next(draws)
        for draw in draws:
            totals = tuple(total + part for total, part in zip(totals, draw, strict=True))
        return _normalised(*totals)

    def series(self, components: int) -> FourierKernel:
        """The kernel for one or two components, as its Fourier series. A process computes each once."""
        if components not in (1, 2):
            raise InputError(f"only kernels of 1 or 2 components have a series, not of {components!r}")
        model = self._model()
        draws = _series_draws(model, components, 0, _draws_needed(model))
        return FourierKernel(draws.mean(axis=0), Source.SIMULATED, model.record())

    def standard_error(self, X: ArrayLike, Y: ArrayLike | None = None) -> np.ndarray:
        """Of each entry of `kernel(X, Y)`, from the scatter of independent draws; zero if it is exact."""
        left, right = checked_angles(X, Y)
        model, components = self._model(), left.shape[1]
        if not model.is_estimate:
            return np.zeros((len(left), len(right)))
        used = _draws_needed(model)
        count = max(used, FEWEST_DRAWS_FOR_AN_ERROR)
        if components <= 2:
            draws = [
                *_series_draws(model, components, 0, used),
                *_series_draws(model, components, used, count),
            ]
            grams = (FourierKernel(draw)(left, right) for draw in draws)
        else:
            grams = (_normalised(*draw) for draw in _gram_draws(model, left, right, count))
        return _scatter(grams) / math.sqrt(used)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `set_params`, what scikit-learn needs to clone and tune a kernel, without importing it."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change parameters by name. They are checked at the next call."""
        if unknown := params.keys() - self.get_params():
            raise InputError(
                f"SpinKernel has no parameter {min(unknown)!r}; it has {', '.join(self.get_params())}"
            )
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        others = [f"{name}={value!r}" for name, value in self.get_params().items() if name != "couplings"]
        return f"SpinKernel(<couplings {np.shape(self.couplings)}>, {', '.join(others)})"

    def _model(self) -> SpinModel:
        """Made anew for every call, since parameters may have been set or edited in place."""
        return SpinModel.checked(**self.get_params())


def _draws_needed(model: SpinModel) -> int:
    return draw_count(model.spins, model.tolerance) if model.is_estimate else 1


def _propagator(model: SpinModel, left: np.ndarray, right: np.ndarray) -> Propagator:
    model.require_memory(left.shape[1], math.ceil(math.sqrt(len(left) * len(right))))
    return Propagator(np.array(model.couplings), model.tau, model.step, model.engine)


@lru_cache(maxsize=1024)
def _series_draws(model: SpinModel, components: int, first: int, stop: int) -> np.ndarray:
    model.require_memory(components)
    propagator = Propagator(np.array(model.couplings), model.tau, model.step, model.engine)
    if model.state == "pure":
        return pure_series(propagator, components)[None]
    return np.array([thermal_series(propagator, components, rng) for rng in _generators(model, first, stop)])


def _gram_draws(
    model: SpinModel, left: np.ndarray, right: np.ndarray, count: int
) -> Iterator[tuple[np.ndarray, ...]]:
    propagator = _propagator(model, left, right)
    return (thermal_gram(propagator, left, right, rng) for rng in _generators(model, 0, count))


def _generators(model: SpinModel, first: int, stop: int) -> Iterator[np.random.Generator]:
    return (np.random.default_rng([model.seed, draw]) for draw in with_progress(range(first, stop), "draws"))


def _normalised(gram: np.ndarray, left_squares: np.ndarray, right_squares: np.ndarray) -> np.ndarray:
    return gram / np.sqrt(np.outer(left_squares, right_squares))


def _scatter(grams: Iterable[np.ndarray]) -> np.ndarray:
    """The standard deviation of each entry, by Welford's updates, with one matrix in hand at a time."""
    mean = squares = np.zeros(())
    for count, gram in enumerate(grams, start=1):
        deviation = gram - mean
        mean = mean + deviation / count
        squares = squares + deviation**2 * (count - 1) / count
    return np.sqrt(squares / (count - 1))
