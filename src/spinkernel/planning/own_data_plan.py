"""Which jobs the user's data needs, and what they cost. Its files are checked here, before any job starts."""

import math
import re
from typing import Any, NamedTuple

from spinkernel.config.own_data import TableSettings
from spinkernel.config.whole import Config, part_of
from spinkernel.jobs.inputs import users_file
from spinkernel.jobs.leftovers import Leftovers
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.learning.encoding import SPAN_COUNT, Encoding, encodings, repeats_are_affordable
from spinkernel.own_data.families import (
    GAUSSIAN,
    LINEAR,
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
from spinkernel.planning.series_jobs import SeriesJobs
from spinkernel.simulation.chunk_plan import ChunkPlan
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem

ROWS = "results/own_data/rows.npz"
KERNEL = "results/own_data/kernels/{kernel}.npz"
GRAM = "results/own_data/grams/{gram}.npz"
PIECE_FOLDER = "results/own_data/pieces"
PIECE = f"{PIECE_FOLDER}/{{gram}}_piece{{piece}}.npz"
TUNING = "results/own_data/tuning/{model}.npz"
SECTION = "results/own_data/section.json"
SCORES = "results/own_data/scores.csv"
PREDICTIONS = "results/own_data/predictions.csv"


class GramJob(NamedTuple):
    """The Gram matrix of the training rows for one candidate."""

    encoding: Encoding | None
    pieces: ChunkPlan


class OwnDataPlan:
    def __init__(self, config: Config, ingest: IngestPlan) -> None:
        self.settings = settings = config.own_data
        self.table_settings = part_of(settings, TableSettings)
        self.tuning = config.tuning
        self._longest_seconds = config.jobs.longest_seconds
        self.system = SpinSystem.native(config.simulation, settings.spins, settings.state, settings.step)
        self.taus = sorted(settings.taus) if settings.phases else [max(settings.taus)]
        self.table_file = users_file(settings.file)
        self.new_files = users_file(settings.file and settings.predict)
        self.new_predictions = [PREDICTIONS] * len(self.new_files)
        self.sections = [SECTION] if settings.file else []
        self.families: dict[str, Family] = {}
        self.gram_jobs: dict[str, GramJob] = {}
        if settings.file:
            self._rows, self._new_rows = read_rows(self.table_settings, self.new_files)
            self._plan_models(self._rows, ingest)
        self.tunings = [TUNING.format(model=model) for model in self.families]
        self.stored_kernels = [path for model in self.families for path in self.kernel_files(model)]
        self.series = SeriesJobs(self.system, PIECE_FOLDER, self._longest_seconds)
        self.piece_size = JobSize(lambda wildcards: self.cut(wildcards).chunk_cost)
        self.join_size = JobSize(lambda wildcards: self.cut(wildcards).join_cost)
        self.tuning_size = JobSize(lambda wildcards: self._tuning_cost(wildcards.model))
        self.prediction_size = JobSize(lambda _: self._prediction_cost())

    def kernel_files(self, model: str) -> list[str]:
        family = self.families[model]
        return list(family.paths) if isinstance(family, SpinFamily) else []

    def gram_files(self, model: str) -> list[str]:
        return [GRAM.format(gram=name) for name in self.gram_jobs] if model == SPIN else []

    def gram_pattern(self, *, in_pieces: bool) -> str:
        """A regular expression for the names of those Gram matrices that are simulated so."""
        names = [name for name, job in self.gram_jobs.items() if (job.pieces.count > 1) == in_pieces]
        return "|".join(map(re.escape, names)) or "(?!)"

    def piece_files(self, wildcards: Any) -> list[str]:
        count = self.cut(wildcards).count
        return [PIECE.format(gram=wildcards.gram, piece=piece) for piece in range(count)]

    def cut(self, wildcards: Any) -> ChunkPlan:
        return self.gram_jobs[wildcards.gram].pieces

    def tau(self, wildcards: Any) -> float:
        return self.cut(wildcards).model.tau

    def encoding(self, wildcards: Any) -> Encoding | None:
        return self.gram_jobs[wildcards.gram].encoding

    @property
    def notes(self) -> list[str]:
        if not self.settings.file:
            return []
        jobs = [job.pieces.chunk_cost for job in self.gram_jobs.values() for _ in range(job.pieces.count)]
        jobs += [self._kernel_cost(kernel) for kernel in self._simulated if not self.gram_jobs]
        jobs += [*map(self._tuning_cost, self.families), self._prediction_cost()]
        return [f"From the start, {self.settings.file} takes {forecast(jobs)}."]

    @property
    def leftovers(self) -> list[Leftovers]:
        """A config that names no file leaves these results alone: they may belong to another config."""
        return [
            Leftovers("results/own_data/kernels/*", SECTION, self.stored_kernels),
            Leftovers("results/own_data/grams/*", SECTION, self.gram_files(SPIN)),
            Leftovers(f"{PIECE_FOLDER}/*", SECTION),
            Leftovers("results/own_data/tuning/*", SECTION, self.tunings),
            Leftovers(PREDICTIONS, SECTION, self.new_predictions),
        ]

    def _plan_models(self, rows: Rows, ingest: IngestPlan) -> None:
        columns, span_deg = rows.columns, self.settings.span_deg
        self._simulated = tuple(KernelId(Source.SIMULATED, columns, tau) for tau in self.taus)
        repeat = not rows.phases and repeats_are_affordable(self.system.spins, self.system.state)
        if columns <= 2 and not repeat:
            paths = tuple(KERNEL.format(kernel=kernel.name) for kernel in self._simulated)
            self.families[SPIN] = SpinFamily(SPIN, self._simulated, span_deg, paths)
        else:
            self.families[SPIN] = SpinFamily(SPIN, self._simulated, span_deg, system=self.system)
            ladder = [None] if rows.phases else encodings(columns, widest_deg=span_deg, repeat=repeat)
            self.gram_jobs = dict(
                self._gram_job(kernel, each) for kernel in self._simulated for each in ladder
            )
        self.families[GAUSSIAN] = ClassicalFamily(GAUSSIAN, len(self.taus) if rows.phases else SPAN_COUNT)
        self.families[LINEAR] = ClassicalFamily(LINEAR)
        if fitted := tuple(ingest.kernels(columns)):
            source = str(ingest.source)
            self.families[source] = SpinFamily(
                source, fitted, span_deg, tuple(kernel.path for kernel in fitted)
            )

    def _gram_job(self, kernel: KernelId, encoding: Encoding | None) -> tuple[str, GramJob]:
        name = kernel.time_name + (f"_span{encoding.span_deg:g}x{encoding.repeats}" if encoding else "")
        stages = kernel.components * (encoding.repeats if encoding else 1)
        # A series of so few spins is too short to cut.
        seconds = self._longest_seconds if stages > 2 else math.inf
        model = self.system.model(kernel.time, stages)
        return name, GramJob(encoding, ChunkPlan(model, stages, int(self._rows.training.sum()), seconds))

    def _kernel_cost(self, kernel: KernelId) -> Cost:
        return self.system.model(kernel.time, kernel.components).file_cost(kernel.components)

    def _tuning_cost(self, model: str) -> Cost:
        family, rows = self.families[model], self._rows
        if isinstance(family, SpinFamily):
            grams = len(family.kernels) * (1 if rows.phases else SPAN_COUNT)
        else:
            grams = family.count
        return tuning_cost(int(rows.training.sum()), len(rows.classes), self.tuning, grams)

    def _prediction_cost(self) -> Cost:
        """For the dearest candidate, since the choice is not known yet."""
        rows = self._rows
        stages = max((job.pieces.components for job in self.gram_jobs.values()), default=rows.columns)
        others = (~rows.training).sum() + self._new_rows
        return prediction_cost(
            self.system.model(self.taus[-1], stages), stages, int(rows.training.sum()), int(others)
        )
