"""Which kernel goes where in the paper's figures and tables."""

from itertools import product

from spinkernel.config.paper import DatasetSettings
from spinkernel.jobs.leftovers import Leftovers
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.paper.datasets import TASK_COMPONENTS
from spinkernel.paper.slots import Place
from spinkernel.planning.campaign_plan import CampaignPlan
from spinkernel.planning.ingest_plan import IngestPlan
from spinkernel.planning.simulation_plan import SimulationPlan

DRAWS = "results/datasets/{kind}.npz"


def figure_files(*names: str) -> list[str]:
    return [f"results/figures/{name}.{suffix}" for name in names for suffix in ("pdf", "png", "csv")]


def fit_files(kind: str, source: Source) -> dict[str, str]:
    """Each source's job draws the same datasets, which is quicker than a job for that. One saves them."""
    files = {
        "grams": f"results/grams/{source}_{kind}.npz",
        "scores": f"results/fits/{source}_{kind}.csv",
        "predictions": f"results/fits/{source}_{kind}.npz",
    }
    return files if source.is_experimental else files | {"draws": DRAWS.format(kind=kind)}


def settings_of_kind(datasets: DatasetSettings, kind: str) -> DatasetSettings:
    """Without the settings of the other kind of task, so that changing those repeats no job of this kind."""
    return DatasetSettings(datasets.seed, datasets.draws, **{kind: getattr(datasets, kind)})


class PaperPlan:
    def __init__(self, simulation: SimulationPlan, campaign: CampaignPlan, ingest: IngestPlan) -> None:
        self._simulation, self._campaign, self._ingest = simulation, campaign, ingest
        self.experiment = ingest.source
        self.sides = {"experimental": self.experiment, "simulated": Source.SIMULATED}
        self.sources = list(self.sides.values())
        slices = [name for source in self.sources for name in self.slice_figures(source)]
        self.figures = ["fig1", "fig2", "fig3", "fig4", "figS1", "figS2", "figS3", *slices, "penalty_sweep"]

    def places(self, kind: str, *sources: Source) -> list[Place]:
        """Every τ or N that a figure of this kind of task has room for, by default from both sources."""
        components = TASK_COMPONENTS[kind]
        acquired = {kernel.time: Place(kernel, True) for kernel in self._ingest.kernels(components)}
        planned: dict[float, Place] = {
            cycles: Place(KernelId(self.experiment, components, cycles, self._ingest.paper_sample), False)
            for cycles in self._campaign.cycles(components)
        }
        by_source = {
            Source.SIMULATED: [Place(kernel, True) for kernel in self._simulation.kernels(components)],
            self.experiment: [place for _, place in sorted((planned | acquired).items())],
        }
        return [place for source in sources or self.sources for place in by_source[source]]

    def kernel_files(self, kind: str, *sources: Source) -> list[str]:
        return [place.kernel.path for place in self.places(kind, *sources) if place.has_file]

    def all_kernel_files(self, *sources: Source) -> list[str]:
        return [path for kind in TASK_COMPONENTS for path in self.kernel_files(kind, *sources)]

    def of_fits(self, kind: str, what: str) -> list[str]:
        """Both sources' `scores` or `predictions`."""
        return [fit_files(kind, source)[what] for source in self.sources]

    @property
    def learning_files(self) -> list[str]:
        pairs = product(TASK_COMPONENTS, self.sources)
        return [path for kind, source in pairs for path in fit_files(kind, source).values()]

    def slice_figures(self, source: Source) -> list[str]:
        """The paper has three a side. Those of further kernels are named after the last."""
        names = [f"figS{number}" for number in ("456" if source.is_experimental else "789")]
        further = self.places("classification", source)[len(names) :]
        return names + [f"{names[-1]}_{place.kernel.time_name}" for place in further]

    @property
    def leftovers(self) -> list[Leftovers]:
        other = Source.VIRTUAL if self.experiment is Source.MEASURED else Source.MEASURED
        current = figure_files(*self.figures)
        return [
            *(
                Leftovers(f"results/{folder}/{other}_{kind}*", f"results/fits/{self.experiment}_{kind}.csv")
                for folder in ("grams", "fits", "logs/learning")
                for kind in TASK_COMPONENTS
            ),
            *(
                Leftovers(f"results/figures/{name}_*", figure_files(name)[0], current)
                for name in ("figS6", "figS9")
            ),
        ]
