"""The names and files of the kernels that the studies compare. Planning imports this module."""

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

# The models of the comparisons, as their scores name them.
SPIN, GAUSSIAN, LINEAR = "Eq. 14", "Gaussian", "linear"


def kernel_file(variant: str, components: int, tau: float) -> str:
    """Return the path of a variant's kernel of this many components and this τ."""
    return KERNEL_FILE.format(variant=variant, kernel=KernelId(Source.SIMULATED, components, tau).name)


def hamiltonian_label(anisotropy: Sequence[float]) -> str:
    """Name a Hamiltonian for tables and legends: "Eq. 14", or its weights as in "ξ = (−1, 0, 0)"."""
    weights = ", ".join(f"{weight:g}" for weight in anisotropy).replace("-", "−")
    return SPIN if tuple(anisotropy) == DOUBLE_QUANTUM else f"ξ = ({weights})"


def train_label(train: PulseTrain) -> str:
    """Name a pulse train by its cycles in a block, N, and its number of blocks, D."""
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
        """The kernel's file, relative to the project folder."""
        return kernel_file(self.variant, self.components, self.tau)
