"""The kernels that a model chooses among: spin kernels with their encodings, and classical baselines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

from spinkernel.errors import InputError
from spinkernel.kernels.series import FourierKernel
from spinkernel.learning.encoding import Encoding, encodings, repeats_are_affordable
from spinkernel.simulation.spin_kernel import SpinKernel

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


AnyKernel = SpinKernel | FourierKernel


@dataclass(frozen=True, eq=False)
class Candidate:
    kernel: AnyKernel
    encoding: Encoding | None
    """None takes the inputs as the angles."""

    def angles(self, inputs: np.ndarray) -> np.ndarray:
        return self.encoding.angles(inputs) if self.encoding else inputs

    def gram(self, inputs: np.ndarray) -> np.ndarray:
        return self.kernel(self.angles(inputs))

    @property
    def settings(self) -> dict[str, float]:
        """Its `tau` or, if it was fitted to FIDs, its `N`. With an encoding, `span_deg` and `repeats` too."""
        known: Any = vars(self.kernel) if isinstance(self.kernel, SpinKernel) else self.kernel.settings
        time = {name: known[key] for name, key in (("tau", "tau"), ("N", "cycles")) if key in known}
        return time | (vars(self.encoding) if self.encoding else {})


def candidates_for(
    kernels: Sequence[AnyKernel], columns: int, *, widest_deg: float, phases: bool
) -> list[Candidate]:
    """Every kernel at every span, in that order. Phases have no span."""
    found: list[Candidate] = []
    for kernel in kernels:
        if isinstance(kernel, FourierKernel) and kernel.components != columns:
            raise InputError(
                f"this {kernel.source} kernel takes {kernel.components} feature(s), "
                f"but X gives {columns} column(s)"
            )
        repeat = isinstance(kernel, SpinKernel) and repeats_are_affordable(kernel.model().spins, kernel.state)
        ladder = [None] if phases else encodings(columns, widest_deg=widest_deg, repeat=repeat)
        found += [Candidate(kernel, encoding) for encoding in ladder]
    return found
