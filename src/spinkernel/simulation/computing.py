"""From a model to its numbers: the draws of its series, or the features of its samples."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from spinkernel.engines.propagator import Propagator
from spinkernel.kernels.identity import Source
from spinkernel.kernels.pairs import PairCache
from spinkernel.kernels.series import FourierKernel
from spinkernel.progress import with_progress
from spinkernel.simulation.feature_blocks import FeatureMap
from spinkernel.simulation.pure import PureFeatures, pure_series
from spinkernel.simulation.spin_model import SpinModel
from spinkernel.simulation.thermal import ThermalFeatures, thermal_series


def propagator_of(model: SpinModel) -> Propagator:
    return Propagator(np.array(model.couplings), model.tau, model.step, model.engine, model.anisotropy)


@lru_cache(maxsize=1024)
def series_draws(model: SpinModel, components: int, first: int, stop: int) -> np.ndarray:
    """The coefficients from each of these draws of the probes. An exact kernel has one draw."""
    model.require_memory(components)
    propagator = propagator_of(model)
    if model.state == "pure":
        return pure_series(propagator, components)[None]
    draws = with_progress(range(first, stop), "draws")
    return np.array([thermal_series(propagator, components, [model.seed, draw]) for draw in draws])


def series_of_draws(model: SpinModel, draws: np.ndarray) -> FourierKernel:
    mean = draws.mean(axis=0)
    sines = mean.imag.copy() if np.iscomplexobj(mean) else None
    return FourierKernel(mean.real.copy(), Source.SIMULATED, model.record(), sines=sines)


def feature_map_of(model: SpinModel, components: int, samples: int) -> FeatureMap:
    """For three components or more. `samples` says how many are to come, and changes only the speed."""
    if model.state == "pure":
        return PureFeatures(propagator_of(model), components, samples)
    dtype = np.complex64 if model.in_single_precision(components) else complex
    return ThermalFeatures(propagator_of(model), model.parts(components), model.seed, dtype)


def pair_cache_of(model: SpinModel, components: int) -> PairCache:
    model.require_memory(components, 1)
    feature_map = feature_map_of(model, components, 1)

    def features(angles: np.ndarray) -> np.ndarray:
        whole = np.concatenate([feature_map.features(part, angles) for part in range(feature_map.parts)], 1)
        return whole / math.sqrt(feature_map.squares(whole)[0])

    return PairCache(features, lambda left, right: feature_map.products(left, right)[0, 0])


def error_of_mean(grams: Iterable[np.ndarray], draws: int) -> np.ndarray:
    """Of each entry's mean over `draws` such matrices, by Welford's updates, with one in hand at a time."""
    mean = squares = np.zeros(())
    for count, gram in enumerate(grams, start=1):
        deviation = gram - mean
        mean = mean + deviation / count
        squares = squares + deviation**2 * (count - 1) / count
    return np.sqrt(squares / (count - 1) / draws)
