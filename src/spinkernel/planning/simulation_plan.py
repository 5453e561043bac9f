"""Which kernels are simulated, and what they cost."""

from typing import Any

from spinkernel.config.simulation import SimulationSettings
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.planning.job_size import JobSize
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem
from spinkernel.study.inputs import users_file


def simulated_kernel(wildcards: Any) -> KernelId:
    """The kernel that a rule's wildcard `kernel` names."""
    return KernelId.named(Source.SIMULATED, wildcards.kernel)


class SimulationPlan:
    def __init__(self, settings: SimulationSettings) -> None:
        self.settings = settings
        self.system = SpinSystem.of_paper(settings)
        self.checked_system = SpinSystem(settings.spins, settings.couplings)
        self.couplings_file = users_file(settings.couplings.file)
        self.size = JobSize(self._cost)
        # Settings that give no kernel are refused before any job starts.
        for kernel in self.kernels(1) + self.kernels(2):
            self.system.model(kernel.time, kernel.components)

    def kernels(self, components: int) -> list[KernelId]:
        return [KernelId(Source.SIMULATED, components, tau) for tau in self.settings.taus(components)]

    @property
    def kernel_files(self) -> list[str]:
        return [kernel.path for components in (1, 2) for kernel in self.kernels(components)]

    def _cost(self, wildcards: Any) -> Cost:
        kernel = simulated_kernel(wildcards)
        return self.system.model(kernel.time, kernel.components).file_cost(kernel.components)
