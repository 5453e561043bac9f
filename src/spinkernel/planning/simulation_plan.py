"""Which kernels of the paper's simulation there are, and their jobs."""

from spinkernel.config.simulation import SimulationSettings
from spinkernel.config.whole import JobSettings
from spinkernel.jobs.inputs import users_file
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.planning.series_jobs import SeriesJobs
from spinkernel.simulation.spin_system import SpinSystem


class SimulationPlan:
    def __init__(self, settings: SimulationSettings, jobs: JobSettings) -> None:
        self.settings = settings
        system = SpinSystem.of_paper(settings)
        self.jobs = SeriesJobs(system, "results/pieces", jobs.longest_seconds)
        self.checked_system = SpinSystem(settings.spins, settings.couplings)
        self.couplings_file = users_file(settings.couplings.file)
        # Settings that give no kernel are refused before any job starts.
        for kernel in self.kernels(1) + self.kernels(2):
            system.model(kernel.time, kernel.components)

    def kernels(self, components: int) -> list[KernelId]:
        return [KernelId(Source.SIMULATED, components, tau) for tau in self.settings.taus(components)]

    @property
    def kernel_files(self) -> list[str]:
        return [kernel.path for components in (1, 2) for kernel in self.kernels(components)]
