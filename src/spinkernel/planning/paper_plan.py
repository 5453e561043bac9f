"""The lists that the paper's rules need: which kernels there are, and which figure shows what."""

from itertools import zip_longest

from spinkernel.jobs.obsolete import OutputFamily
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.paper.datasets import REGRESSION_TASKS, TASK_COMPONENTS
from spinkernel.paper.published import SWEEP_CYCLES
from spinkernel.planning.campaign_plan import CampaignPlan
from spinkernel.planning.ingest_plan import IngestPlan
from spinkernel.planning.simulation_plan import SimulationPlan


class PaperPlan:
    """The kernels of the paper's figures and tables.

    Attributes:
        experiment: the source of the experiment's kernels, measured or virtual.
        sources: that and the simulation, in the order of the paper's panels.
    """

    def __init__(self, simulation: SimulationPlan, campaign: CampaignPlan, ingest: IngestPlan) -> None:
        """List the published, planned, acquired and simulated kernels, and note which have data."""
        self.experiment = ingest.source
        self.sources = [self.experiment, Source.SIMULATED]
        self._kernels = [KernelId(Source.PUBLISHED, 1, cycles) for cycles in SWEEP_CYCLES]
        self._with_data = set(self._kernels)
        for components in TASK_COMPONENTS.values():
            simulated, acquired = simulation.kernels(components), ingest.kernels(components)
            planned = [
                KernelId(self.experiment, components, cycles, ingest.paper_sample)
                for cycles in campaign.cycles(components)
            ]
            self._with_data.update(simulated, acquired)
            self._kernels += [*sorted({*planned, *acquired}), *simulated]

    def kernels(self, kind: str, *sources: str) -> list[KernelId]:
        """Return the kernels for this kind of task, with those that are planned but not yet acquired.

        They are in the order of `sources`, by default the experiment and the simulation, and then of time.
        """
        return [
            kernel
            for source in sources or self.sources
            for kernel in self._kernels
            if (kernel.source, kernel.components) == (source, TASK_COMPONENTS[kind])
        ]

    def has_data(self, kernel: KernelId) -> bool:
        """Return whether a rule can make this kernel's file."""
        return kernel in self._with_data

    @property
    def regression_figures(self) -> dict[str, str]:
        """The task that each figure of learnt curves shows. Those of further tasks are named after Fig. 2."""
        papers = {"sin": "fig2", "sinc": "figS2"}
        return {papers.get(task, f"fig2_{task}"): task for task in REGRESSION_TASKS}

    @property
    def slice_figures(self) -> dict[str, KernelId | None]:
        """The kernel that each of Figs. S4 to S9 shows, or None if this run has fewer than the paper.

        The paper has three figures for each source. Those of further kernels are named after the last.
        """
        figures: dict[str, KernelId | None] = {}
        for source, numbers in zip(self.sources, ("456", "789"), strict=True):
            kernels = self.kernels("classification", source)
            figures |= {f"figS{number}": kernel for number, kernel in zip_longest(numbers, kernels[:3])}
            figures |= {f"figS{numbers[-1]}_{kernel.time_name}": kernel for kernel in kernels[3:]}
        return figures

    @property
    def output_families(self) -> list[OutputFamily]:
        """The outputs that become obsolete when the experiment's source or the list of kernels changes."""
        other = Source.VIRTUAL if self.experiment is Source.MEASURED else Source.MEASURED
        fits = rf"{other}_(regression|classification)\.(npz|csv)"
        suffixes = ("pdf", "png", "csv")
        slices = [f"results/figures/{name}.{suffix}" for name in self.slice_figures for suffix in suffixes]
        return [
            OutputFamily("results/grams", fits),
            OutputFamily("results/fits", fits),
            OutputFamily("results/figures", r"figS[69]_(N|tau)[\d.e+-]+\.(pdf|png|csv)", slices),
        ]
