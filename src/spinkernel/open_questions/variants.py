"""The kernels that the studies set beside the paper's own, and their names. Light enough for planning."""

from collections.abc import Sequence
from dataclasses import dataclass

from spinkernel.config.studies import PulseTrain
from spinkernel.hamiltonian import DOUBLE_QUANTUM
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.simulation.spin_system import SpinSystem

KERNEL_FILE = "results/studies/kernels/{variant}/{kernel}.npz"
EXACT = "exact"
"""The variant that the paper's shortcuts are measured against: the pure state, without Trotter steps."""
MATCHED = "matched"
"""The thermal kernel that is as wide as the exact one of the τ in its name."""

# The models of the comparisons, as their trials name them.
SPIN, GAUSSIAN, LINEAR = "Eq. 14", "Gaussian", "linear"


def kernel_file(variant: str, components: int, tau: float) -> str:
    return KERNEL_FILE.format(variant=variant, kernel=KernelId(Source.SIMULATED, components, tau).name)


def hamiltonian_label(anisotropy: Sequence[float]) -> str:
    weights = ", ".join(f"{weight:g}" for weight in anisotropy).replace("-", "−")
    return SPIN if tuple(anisotropy) == DOUBLE_QUANTUM else f"ξ = ({weights})"


def train_label(train: PulseTrain) -> str:
    return f"N = {train.cycles}, D = {train.blocks}"


@dataclass(frozen=True)
class VariantKernel:
    """One kernel of a spin system that differs from the paper's in its state, step, size or couplings."""

    variant: str
    system: SpinSystem
    components: int
    tau: float

    @property
    def path(self) -> str:
        return kernel_file(self.variant, self.components, self.tau)
