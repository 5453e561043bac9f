"""`SpinKernel`, the simulated kernel as users call it, and `BoundKernel`, which keeps the training states."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.engines.propagator import Propagator
from spinkernel.errors import InputError
from spinkernel.kernels.caches import DiskCache, PairCache, pair_value
from spinkernel.kernels.identity import Source
from spinkernel.kernels.samples import checked_angles, is_pair
from spinkernel.kernels.series import FourierKernel
from spinkernel.progress import with_progress
from spinkernel.simulation.feature_blocks import (
    BLOCK_BYTES,
    Blocks,
    FeatureMap,
    GramSum,
    cached_blocks,
    gram_sum,
    lazy_blocks,
)
from spinkernel.simulation.probes import DEFAULT_TOLERANCE
from spinkernel.simulation.pure import PureFeatures, pure_series
from spinkernel.simulation.spin_model import SpinModel
from spinkernel.simulation.thermal import ThermalFeatures, thermal_series


def propagator_of(model: SpinModel) -> Propagator:
    """Return the propagator V = exp(−iH(0)τ) of a model."""
    return Propagator(np.array(model.couplings), model.tau, model.step, model.engine, model.anisotropy)


@lru_cache(maxsize=1024)
def series_draws(model: SpinModel, components: int, first: int, stop: int) -> np.ndarray:
    """Return the series' coefficients from the draws `first` to `stop` − 1, along a first axis.

    An exact kernel has one draw.
    """
    model.require_memory(components)
    propagator = propagator_of(model)
    if model.state == "pure":
        return pure_series(propagator, components)[None]
    draws, single = with_progress(range(first, stop), "draws"), model.in_single_precision(components)
    return np.array(
        [
            thermal_series(propagator, components, [model.seed, draw], single_precision=single)
            for draw in draws
        ]
    )


def series_of_draws(model: SpinModel, draws: np.ndarray) -> FourierKernel:
    """Return the kernel whose coefficients are the mean of these draws."""
    mean = draws.mean(axis=0)
    sines = mean.imag.copy() if np.iscomplexobj(mean) else None
    return FourierKernel(mean.real.copy(), Source.SIMULATED, model.record(), sines=sines)


def feature_map_of(model: SpinModel, components: int, samples: int) -> FeatureMap:
    """Return the model's feature map for three components or more.

    `samples` says how many samples it will be asked for, and changes only the speed.
    """
    if model.state == "pure":
        return PureFeatures(propagator_of(model), components, samples)
    dtype = np.complex64 if model.in_single_precision(components) else complex
    return ThermalFeatures(propagator_of(model), model.parts(components), model.seed, dtype)


def pair_cache_of(model: SpinModel, components: int) -> PairCache:
    """Make the cache that evaluates single pairs of samples of three components or more."""
    model.require_memory(components, 1)
    feature_map = feature_map_of(model, components, 1)

    def features(angles: np.ndarray) -> np.ndarray:
        """Return one sample's features of all parts together, scaled so that k(x, x) = 1."""
        whole = np.concatenate([feature_map.features(part, angles) for part in range(feature_map.parts)], 1)
        return whole / math.sqrt(feature_map.squares(whole)[0])

    return PairCache(features, lambda left, right: feature_map.products(left, right)[0, 0])


def error_of_mean(grams: Iterable[np.ndarray], draws: int) -> np.ndarray:
    """Return the standard error of each entry of a mean of `draws` matrices like those in `grams`.

    The variance is accumulated by Welford's algorithm, so that only one matrix is held at a time.
    """
    mean = squares = np.zeros(())
    for count, gram in enumerate(grams, start=1):
        deviation = gram - mean
        mean = mean + deviation / count
        squares = squares + deviation**2 * (count - 1) / count
    return np.sqrt(squares / (count - 1) / draws)


@dataclass(eq=False, repr=False)
class SpinKernel:
    """The kernel of spins that evolve for a time `tau` under H(x) for each component of the input in turn.

    H(x) is H(0) = Σ d (ξx IxIx + ξy IyIy + ξz IzIz) rotated about z by x, and U(x) is the product of the
    components' evolutions, x₁ first. `kernel(X, Y)` is the Gram matrix of (samples, components) angles in
    radians::

        kernel = SpinKernel(random_couplings(12), tau=0.5)
        SVC(kernel=kernel).fit(angles, classes)

    Args:
        couplings: the symmetric (n, n) matrix d of Eq. 14, for 2 to 64 spins.
        tau: the time for each component, in the inverse of the couplings' unit.
        step: the Trotter step of Eq. 15, shortened if need be to divide `tau`; None is exact evolution. A
            step is taken as given, however coarse.
        state: "pure" is the paper's simulated kernel, `|⟨0|U†(x′) U(x)|0⟩|²`. "thermal" is Eq. 11, which
            NMR measures: Tr(A(x) A(x′)) / Tr(Iz²) with A = U Iz U†.
        engine: "native", or "qulacs", which needs a `step`.
        seed: fixes the random vectors from which the thermal kernel is estimated above 10 spins.
        tolerance: bounds the error of that estimate. Time goes as its inverse square.
        anisotropy: (ξx, ξy, ξz). The default is Eq. 14, and (−1, −1, 2) the secular dipolar coupling. Unless
            it is a multiple of Eq. 14, the native engine needs `step=None`.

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
    anisotropy: ArrayLike = (-1, 1, 0)

    def __post_init__(self) -> None:
        """Check the parameters at once, so that a bad one raises `InputError` here."""
        self.model()

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> np.ndarray:
        """Return the Gram matrix of (samples, components) angles in radians. Y defaults to X.

        Two single samples of the shape (components,) give one number, as `KernelRidge` and its like expect.
        """
        if Y is not None and is_pair(X, Y):
            return pair_value(self._cache_key(), self._pair_cache, X, Y)
        left, right = checked_angles(X, Y)
        model, components = self.model(), left.shape[1]
        if components <= 2:
            return self.series(components)(left, right)
        model.require_memory(components, len(left), len(right))
        feature_map = feature_map_of(model, components, len(left) + (0 if right is left else len(right)))
        return gram_sum(feature_map, range(feature_map.parts), left, right).normalised()

    def series(self, components: int) -> FourierKernel:
        """Return the kernel of one or two components as its Fourier series. A process computes each once."""
        if components not in (1, 2):
            raise InputError(f"only kernels of 1 or 2 components have a series, not of {components!r}")
        model = self.model()
        return series_of_draws(model, series_draws(model, components, 0, model.draws(components)))

    def standard_error(self, X: ArrayLike, Y: ArrayLike | None = None) -> np.ndarray:
        """Return the standard error of each entry of `kernel(X, Y)`, which is zero for an exact kernel.

        For the thermal estimate it comes from the scatter of at least eight independent draws of the probes.
        """
        left, right = checked_angles(X, Y)
        model, components = self.model(), left.shape[1]
        if not model.is_estimate:
            return np.zeros((len(left), len(right)))
        used, count = model.draws(components), model.draws_for_an_error(components)
        if components <= 2:
            draws = [*series_draws(model, components, 0, used), *series_draws(model, components, used, count)]
            return error_of_mean((FourierKernel(draw)(left, right) for draw in draws), used)
        model.require_memory(components, len(left), len(right))
        feature_map = feature_map_of(model, components, len(left))
        sums = (gram_sum(feature_map, (2 * draw, 2 * draw + 1), left, right) for draw in range(count))
        return error_of_mean((total.normalised() for total in sums), used)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters by name, as scikit-learn needs to clone and tune a kernel."""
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

    def model(self) -> SpinModel:
        """Return the parameters, checked and frozen. They are read anew, since they may have been edited."""
        return SpinModel.checked(**self.get_params())

    def _cache_key(self) -> tuple[Any, ...]:
        """Return a key that tells kernels apart as `model` does, in a hundredth of the time."""
        couplings, anisotropy = np.asarray(self.couplings), np.asarray(self.anisotropy)
        if object in (couplings.dtype, anisotropy.dtype):
            return (self.model(),)
        arrays = couplings.tobytes(), couplings.shape, anisotropy.tobytes()
        return arrays, self.tau, self.step, self.state, self.engine, self.seed, self.tolerance

    def _pair_cache(self, components: int) -> PairCache:
        """Make the cache that evaluates single pairs of samples with this many components."""
        if components <= 2:
            return self.series(components).pair_cache(components)
        return pair_cache_of(self.model(), components)


class BoundKernel:
    """A kernel with fixed second argument, the training `rows`, whose states are simulated only once.

    `bound()` is the Gram matrix of `rows`, and `bound(X)` is `kernel(X, rows)`. The states are simulated at
    the first call, and kept: 512 MiB in memory, and the rest in a temporary file. A copy or pickle leaves
    them out. Later changes to the kernel's parameters have no effect on it.
    """

    def __init__(self, kernel: Callable[..., Any], rows: ArrayLike) -> None:
        self.kernel = SpinKernel(**vars(kernel.model())) if isinstance(kernel, SpinKernel) else kernel
        self.rows = checked_angles(rows, None)[0]

    def __call__(self, X: ArrayLike | None = None) -> np.ndarray:
        """Return the (len(X), len(rows)) kernel of angles in radians. X defaults to the training rows."""
        left, right = checked_angles(self.rows if X is None else X, self.rows)
        if not isinstance(self.kernel, SpinKernel) or left.shape[1] <= 2:
            return self.kernel(left, right)
        self.kernel.model().require_memory(left.shape[1], len(left), len(right))
        feature_map, kept = self._states
        total = GramSum(len(left), len(right))
        for part, columns in enumerate(kept):
            total.add(
                feature_map, columns if right is left else lazy_blocks(feature_map, part, left), columns
            )
        return total.normalised()

    def __getstate__(self) -> dict[str, Any]:
        return {"kernel": self.kernel, "rows": self.rows}

    @cached_property
    def _states(self) -> tuple[FeatureMap, list[Blocks]]:
        """The feature map, and for each of its parts the cached features of the rows."""
        assert isinstance(self.kernel, SpinKernel)
        feature_map = feature_map_of(self.kernel.model(), self.rows.shape[1], len(self.rows))
        cache = DiskCache(2 * BLOCK_BYTES, len(self.rows) * feature_map.parts * feature_map.bytes_per_sample)
        return feature_map, [
            cached_blocks(feature_map, part, self.rows, cache) for part in range(feature_map.parts)
        ]
