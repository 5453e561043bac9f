"""The classical kernels that a spin kernel is compared with."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]
_DECADES_OF_GAMMA = 4.5


def baseline_kernel(model: str, setting: float, training: np.ndarray) -> Kernel:
    """The Gaussian's γ is in units of one over the total variance of the training inputs."""
    if model == "linear":
        return linear_kernel
    return partial(rbf_kernel, gamma=setting / training.var(axis=0).sum())


def gaussian_widths(count: int) -> list[float]:
    """As many values of γ as the spin kernel has choices. Nine run from γ = 0.01 to 100."""
    exponents = _DECADES_OF_GAMMA * ((np.arange(count) + 0.5) / count - 0.5)
    return [float(f"{10**exponent:.3g}") for exponent in exponents]
