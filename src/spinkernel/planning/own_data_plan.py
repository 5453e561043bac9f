"""Which jobs the user's table needs, and what they cost."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from spinkernel.config.own_data import TableSettings
from spinkernel.config.whole import Config, part_of
from spinkernel.jobs.inputs import users_file
from spinkernel.jobs.obsolete import OutputFamily
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.learning.encoding import SPAN_COUNT, Encoding, encodings, repeats_are_affordable
from spinkernel.own_data.families import (
    GAUSSIAN,
    LINEAR,
    REFINING_KERNELS,
    SPIN,
    ClassicalFamily,
    Family,
    SpinFamily,
    forecast,
    prediction_cost,
    tuning_cost,
)
from spinkernel.own_data.prepared_rows import Rows
from spinkernel.own_data.user_tables import read_rows
from spinkernel.planning.ingest_plan import IngestPlan
from spinkernel.planning.job_size import JobSize
from spinkernel.planning.simulation_plan import SeriesJobs
from spinkernel.simulation.chunk_plan import ChunkPlan
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem

KERNEL = "results/own_data/kernels/{kernel}.npz"


class GramJob(NamedTuple):
    """The job that simulates one candidate's Gram matrix of the rows that are tuned on."""

    encoding: Encoding | None
    chunk_plan: ChunkPlan


class OwnDataPlan:
    """What the config alone says of the target `own_data`. `models` adds what depends on the table."""

    def __init__(self, config: Config, ingest: IngestPlan) -> None:
        self.settings = settings = config.own_data
        self.table_settings = part_of(settings, TableSettings)
        self.tuning = config.tuning
        self.longest_seconds = config.jobs.longest_seconds
        self.system = SpinSystem.native(config.simulation, settings.spins, settings.state, settings.step)
        self.taus = sorted(settings.taus) if settings.phases else [max(settings.taus)]
        self.table_file = users_file(settings.file)
        self.new_files = users_file(settings.file and settings.predict)
        self.sections = ["results/own_data/section.json"] if settings.file else []
        self.series = SeriesJobs(self.system, self.longest_seconds)
        self._models = cache(lambda _versions: ModelPlan(self, ingest))

    @property
    def tables_exist(self) -> bool:
        """False while a table is still to be made, as a rule of the user's own may do."""
        return all(Path(path).exists() for path in self.table_file + self.new_files)

    def models(self) -> "ModelPlan":
        """Return the plan for the tables as they are now. Raises `InputError` if they cannot be used."""
        return self._models(tuple(Path(path).stat().st_ctime_ns for path in self.table_file + self.new_files))

    def job_size(self, cost: Callable[["ModelPlan", Any], Cost]) -> JobSize:
        """Return the size of a rule's jobs, from a function of the models and the job's wildcards.

        It is the smallest size until the tables exist, since Snakemake cannot put off a rule's `threads`.
        """
        return JobSize(lambda wildcards: cost(self.models(), wildcards) if self.tables_exist else Cost(0, 0))


class ModelPlan:
    """The models that are compared on the user's table, and the Gram matrices and kernels that they need."""

    def __init__(self, plan: OwnDataPlan, ingest: IngestPlan) -> None:
        """Read and check the user's tables, and plan the models for them."""
        self.settings, self.system, self.taus, self.tuning = (
            plan.settings,
            plan.system,
            plan.taus,
            plan.tuning,
        )
        self._longest_seconds = plan.longest_seconds
        self.families: dict[str, Family] = {}
        self.gram_jobs: dict[str, GramJob] = {}
        self._rows, self._new_rows = read_rows(plan.table_settings, plan.new_files)
        self._fitted_rows, self._tuning_rows = self._rows.fitted_and_tuning_counts
        self._plan_models(self._rows, ingest)

    def kernel_files(self, *models: str) -> list[str]:
        """Return the kernel files that these models read, or by default all models."""
        families = (self.families[model] for model in models or self.families)
        return [path for family in families if isinstance(family, SpinFamily) for path in family.paths]

    def grams(self, model: str) -> list[str]:
        """Return the names of the simulated Gram matrices that a model chooses among."""
        return list(self.gram_jobs) if model == SPIN else []

    def chunks(self, gram: str) -> range:
        """Return the numbers of a Gram matrix's chunks, which are none if one job simulates it whole."""
        count = self.gram_jobs[gram].chunk_plan.count
        return range(count if count > 1 else 0)

    def gram_cost(self, gram: str) -> Cost:
        """Return the cost of the job that simulates a Gram matrix whole, or that joins its chunks."""
        plan = self.gram_jobs[gram].chunk_plan
        return plan.join_cost if plan.count > 1 else plan.chunk_cost

    @property
    def forecast(self) -> str:
        """A sentence on the time and memory of all the jobs."""
        plans = [job.chunk_plan for job in self.gram_jobs.values()]
        jobs = [plan.chunk_cost for plan in plans for _ in range(plan.count)]
        jobs += [self._kernel_cost(kernel) for kernel in self._simulated if not self.gram_jobs]
        jobs += [*map(self.tuning_cost, self.families), self.prediction_cost()]
        return f"From the start, {self.settings.file} takes {forecast(jobs)}."

    @property
    def output_families(self) -> list[OutputFamily]:
        """The files of kernels, Gram matrices and searches, of which unplanned ones are obsolete."""
        folder, number = "results/own_data", r"[\d.e+-]+"
        kernel, gram = Source.SIMULATED.name_pattern, rf"tau{number}(_span{number}x\d+)?"
        models = "|".join([SPIN, GAUSSIAN, LINEAR, Source.MEASURED, Source.VIRTUAL])
        current = [
            *self.kernel_files(),
            *(f"{folder}/grams/{name}.npz" for name in self.gram_jobs),
            *(f"{folder}/tuning/{name}.npz" for name in self.families),
            *([f"{folder}/predictions.csv"] if self.settings.predict else []),
        ]
        archives = rf"kernels/{kernel}|grams/{gram}|tuning/({models})"
        return [OutputFamily(folder, rf"({archives})\.npz|predictions\.csv", current)]

    def _plan_models(self, rows: Rows, ingest: IngestPlan) -> None:
        """Fill `families` and `gram_jobs`.

        One or two columns that are not repeated need only a kernel file. Otherwise each candidate gets a Gram
        matrix, simulated row by row.
        """
        columns, span_deg = rows.columns, self.settings.span_deg
        self._simulated = tuple(KernelId(Source.SIMULATED, columns, tau) for tau in self.taus)
        repeat = not rows.phases and repeats_are_affordable(self.system.spins, self.system.state)
        if columns <= 2 and not repeat:
            paths = tuple(KERNEL.format(kernel=kernel.name) for kernel in self._simulated)
            self.families[SPIN] = SpinFamily(SPIN, self._simulated, span_deg, paths)
        else:
            self.families[SPIN] = SpinFamily(SPIN, self._simulated, span_deg, system=self.system)
            grid = [None] if rows.phases else encodings(columns, widest_deg=span_deg, repeat=repeat)
            self.gram_jobs = dict(self._gram_job(kernel, each) for kernel in self._simulated for each in grid)
        self.families[GAUSSIAN] = ClassicalFamily(GAUSSIAN, len(self.taus) if rows.phases else SPAN_COUNT)
        self.families[LINEAR] = ClassicalFamily(LINEAR)
        if fitted := tuple(ingest.kernels(columns)):
            source = str(ingest.source)
            self.families[source] = SpinFamily(
                source, fitted, span_deg, tuple(kernel.path for kernel in fitted)
            )

    def _gram_job(self, kernel: KernelId, encoding: Encoding | None) -> tuple[str, GramJob]:
        """Return the name of a candidate's Gram matrix, such as tau2.56_span32x1, and its job."""
        name = kernel.time_name + (f"_span{encoding.span_deg:g}x{encoding.repeats}" if encoding else "")
        stages = kernel.components * (encoding.repeats if encoding else 1)
        # A series of so few spins is too short to divide.
        seconds = self._longest_seconds if stages > 2 else math.inf
        model = self.system.model(kernel.time, stages)
        return name, GramJob(encoding, ChunkPlan(model, stages, self._tuning_rows, seconds))

    def _kernel_cost(self, kernel: KernelId) -> Cost:
        return self.system.model(kernel.time, kernel.components).file_cost(kernel.components)

    def tuning_cost(self, model: str) -> Cost:
        """Return the cost of the job that tunes a model."""
        family, rows = self.families[model], self._rows
        if isinstance(family, SpinFamily):
            grams = len(family.kernels) * (1 if rows.phases else SPAN_COUNT)
        else:
            grams = family.count
        cost = tuning_cost(self._fitted_rows, self._tuning_rows, len(rows.classes), self.tuning, grams)
        if self.grams(model) and self._fitted_rows > self._tuning_rows:
            simulation = self.system.model(self.taus[-1], self._stages).cost(self._stages, self._fitted_rows)
            return Cost(cost.seconds + REFINING_KERNELS * simulation.seconds, cost.bytes + simulation.bytes)
        return cost

    def prediction_cost(self) -> Cost:
        """Return the cost of the job that fits the chosen models, and predicts with them."""
        others = int((~self._rows.training).sum()) + self._new_rows
        return prediction_cost(
            self.system.model(self.taus[-1], self._stages), self._stages, self._fitted_rows, others
        )

    @property
    def _stages(self) -> int:
        """The stages of the most expensive candidate. Costs assume it, since the choice is not known yet."""
        return max((job.chunk_plan.components for job in self.gram_jobs.values()), default=self._rows.columns)
