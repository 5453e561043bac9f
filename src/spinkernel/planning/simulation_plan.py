"""The simulated kernels that the config asks for, and the size and chunks of the job for each."""

from functools import cache
from typing import Any

from spinkernel.config.simulation import SimulationSettings
from spinkernel.config.whole import JobSettings
from spinkernel.jobs.inputs import users_file
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.planning.job_size import JobSize
from spinkernel.simulation.chunk_plan import ChunkPlan
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem


def simulated_kernel(wildcards: Any) -> KernelId:
    """Return the kernel that a rule's wildcard `kernel` names, such as `D2_tau0.03`."""
    return KernelId.named(Source.SIMULATED, wildcards.kernel)


class SeriesJobs:
    """The jobs that simulate the kernel files of one spin system. The methods take a rule's wildcards.

    A kernel that is estimated at more than `longest_seconds` of CPU time is simulated in chunks.
    """

    def __init__(self, system: SpinSystem, longest_seconds: float) -> None:
        self.system = system
        self.chunk_size = JobSize(lambda wildcards: self._plan(simulated_kernel(wildcards)).chunk_cost)
        self.kernel_size = JobSize(self._kernel_cost)
        self._plan = cache(
            lambda kernel: ChunkPlan(
                system.model(kernel.time, kernel.components),
                kernel.components,
                samples=0,
                seconds=longest_seconds,
            )
        )

    def chunk_plan(self, wildcards: Any) -> ChunkPlan | None:
        """Return how the kernel is divided, or None if one job simulates it whole."""
        plan = self._plan(simulated_kernel(wildcards))
        return plan if plan.count > 1 else None

    def chunks(self, wildcards: Any) -> range:
        """Return the numbers of the kernel's chunks, which are none if one job simulates it whole."""
        plan = self.chunk_plan(wildcards)
        return range(plan.count if plan else 0)

    def _kernel_cost(self, wildcards: Any) -> Cost:
        """Estimate the job that simulates the kernel whole, or that joins its chunks."""
        plan = self._plan(simulated_kernel(wildcards))
        return plan.join_cost if plan.count > 1 else plan.model.file_cost(plan.components)


class SimulationPlan:
    """The paper's simulation. Raises `InputError` if the settings give no kernel at one of the τ."""

    def __init__(self, settings: SimulationSettings, jobs: JobSettings) -> None:
        self.settings = settings
        system = SpinSystem.of_paper(settings)
        self.jobs = SeriesJobs(system, jobs.longest_seconds)
        self.checked_system = SpinSystem(settings.spins, settings.couplings)
        self.couplings_file = users_file(settings.couplings.file)
        for kernel in self.kernels(1) + self.kernels(2):
            system.model(kernel.time, kernel.components)

    def kernels(self, components: int) -> list[KernelId]:
        """Return the kernel at each configured τ, for inputs of this many components."""
        return [KernelId(Source.SIMULATED, components, tau) for tau in self.settings.taus(components)]
