"""The kernels that the studies simulate beside the paper's own. Light enough to use while planning."""

from dataclasses import dataclass

from spinkernel.kernels.identity import KernelId, Source
from spinkernel.simulation.spin_system import SpinSystem

KERNEL_FILE = "results/studies/kernels/{variant}/{kernel}.npz"
EXACT = "exact"
"""The variant that others are measured against: the pure state, evolved without Trotter steps."""


def kernel_file(variant: str, components: int, tau: float) -> str:
    return KERNEL_FILE.format(variant=variant, kernel=KernelId(Source.SIMULATED, components, tau).name)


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
