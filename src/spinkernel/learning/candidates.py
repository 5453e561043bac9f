"""The kernels that a model chooses among: spin kernels with their encodings, and classical baselines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

from spinkernel.errors import InputError
from spinkernel.kernels.determined import determined_part
from spinkernel.kernels.series import FourierKernel
from spinkernel.learning.encoding import Encoding, encodings, repeats_are_affordable
from spinkernel.simulation.spin_kernel import SpinKernel

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]
_DECADES_OF_GAMMA = 4.5


def baseline_kernel(model: str, setting: float, training: np.ndarray) -> Kernel:
    """Return a classical kernel, as a function of two (rows, columns) arrays.

    Args:
        model: "linear" for k = x·x′, or "rbf" for the Gaussian k = exp(−γ |x − x′|²).
        setting: the Gaussian's γ, times the total variance of the training inputs.
        training: the (rows, columns) training inputs.
    """
    if model == "linear":
        return linear_kernel
    return partial(rbf_kernel, gamma=setting / training.var(axis=0).sum())


def gaussian_widths(count: int) -> list[float]:
    """Return `count` settings of the Gaussian for `baseline_kernel`, evenly spaced in the logarithm.

    The Gaussian gets as many as the spin kernel has choices. Nine run from 0.01 to 100.
    """
    exponents = _DECADES_OF_GAMMA * ((np.arange(count) + 0.5) / count - 0.5)
    return [float(f"{10**exponent:.3g}") for exponent in exponents]


AnyKernel = SpinKernel | FourierKernel


@dataclass(frozen=True, eq=False)
class Candidate:
    """A spin kernel with one encoding of the features: one row of the tuning grid."""

    kernel: AnyKernel
    encoding: Encoding | None
    """None takes the inputs as the angles."""

    def angles(self, inputs: np.ndarray) -> np.ndarray:
        """Return the angles, in radians, of (rows, columns) scaled inputs."""
        return self.encoding.angles(inputs) if self.encoding else inputs

    def gram(self, inputs: np.ndarray) -> np.ndarray:
        """Return the Gram matrix of (rows, columns) scaled inputs."""
        return self.kernel(self.angles(inputs))

    @property
    def settings(self) -> dict[str, float]:
        """The kernel's `tau`, or its `N` if it was measured, and the encoding's `span_deg` and `repeats`."""
        known: Any = vars(self.kernel) if isinstance(self.kernel, SpinKernel) else self.kernel.settings
        time = {name: known[key] for name, key in (("tau", "tau"), ("N", "cycles")) if key in known}
        return time | (vars(self.encoding) if self.encoding else {})


def candidates_for(
    kernels: Sequence[AnyKernel], columns: int, *, widest_deg: float, phases: bool
) -> list[Candidate]:
    """Return every kernel with every encoding of `columns` input columns, kernel by kernel.

    No span exceeds `widest_deg`. With `phases`, the inputs are the angles, so each kernel is one candidate. A
    kernel that was fitted to data loses the terms that the data do not determine.
    """
    found: list[Candidate] = []
    for kernel in kernels:
        if isinstance(kernel, FourierKernel):
            if kernel.components != columns:
                raise InputError(
                    f"this {kernel.source} kernel takes {kernel.components} feature(s), "
                    f"but X gives {columns} column(s)"
                )
            kernel = determined_part(kernel)
        repeat = isinstance(kernel, SpinKernel) and repeats_are_affordable(kernel.model().spins, kernel.state)
        grid = [None] if phases else encodings(columns, widest_deg=widest_deg, repeat=repeat)
        found += [Candidate(kernel, encoding) for encoding in grid]
    return found
