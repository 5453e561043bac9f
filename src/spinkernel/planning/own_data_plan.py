"""Which jobs the user's data needs, and what they cost. Its files are checked here, before any job starts."""

from dataclasses import asdict
from types import SimpleNamespace
from typing import Any

from spinkernel.config.whole import Config
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.own_data.forecast import forecast, prediction_cost, tuning_cost
from spinkernel.own_data.user_tables import read_data, read_new_rows
from spinkernel.planning.ingest_plan import IngestPlan
from spinkernel.planning.job_size import JobSize
from spinkernel.planning.simulation_plan import simulated_kernel
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem
from spinkernel.study.inputs import users_file
from spinkernel.study.leftovers import Leftovers

ROWS = "results/own_data/rows.npz"
KERNEL = "results/own_data/kernels/{kernel}.npz"
GRAM = "results/own_data/grams/{model}_{setting}.npz"
TUNING = "results/own_data/tuning/{model}.npz"
SECTION = "results/own_data/section.json"
PREDICTIONS = "results/own_data/predictions.csv"


class OwnDataPlan:
    def __init__(self, config: Config, ingest: IngestPlan) -> None:
        self.settings = settings = config.own_data
        self.tuning = config.tuning
        self.system = SpinSystem.native(config.simulation, settings.spins, settings.state, settings.step)
        self.taus = sorted(settings.taus)
        self.table_file = users_file(settings.file)
        self.new_files = users_file(settings.file and settings.predict)
        self.new_predictions = [PREDICTIONS] * len(self.new_files)
        self.sections = [SECTION] if settings.file else []
        unread = ("predict", "taus", "spins", "step", "state")
        self.row_settings = {key: value for key, value in asdict(settings).items() if key not in unread}
        # The kernel file of each model and τ or N. More than two features have none.
        self.kernels: dict[str, dict[float, str | None]] = {
            "spin": dict.fromkeys(self.taus),
            "rbf": {},
            "linear": {},
        }
        self.components = self._training_rows = self._other_rows = 0
        if settings.file:
            self._read_table(ingest)
        self.stored = [
            [model, *each] for model, paths in self.kernels.items() for each in paths.items() if each[1]
        ]
        self.tunings = [[model, TUNING.format(model=model)] for model in self.kernels]
        self.kernel_size = JobSize(lambda wildcards: self._gram_cost(simulated_kernel(wildcards).time))
        self.gram_size = JobSize(lambda wildcards: self._gram_cost(float(wildcards.tau)))
        self.tuning_size = JobSize(self._tuning_cost)
        self.prediction_size = JobSize(lambda _: self._prediction_cost())

    def grams(self, *models: str) -> list[str]:
        return [GRAM.format(model=model, setting=each) for model in models for each in self.kernels[model]]

    def gram_count(self, model: str) -> int:
        return {"rbf": len(self.taus), "linear": 1}.get(model, len(self.kernels[model]))

    @property
    def notes(self) -> list[str]:
        if not self.settings.file:
            return []
        jobs = [self._gram_cost(tau) for tau in self.taus] + [self._prediction_cost()]
        jobs += [self._tuning_cost(SimpleNamespace(model=model)) for model in self.kernels]
        return [f"From the start, {self.settings.file} takes {forecast(jobs)}."]

    @property
    def leftovers(self) -> list[Leftovers]:
        """A config that names no file leaves these results alone: they may belong to another config."""
        return [
            Leftovers("results/own_data/kernels/*", SECTION, [str(path) for *_, path in self.stored]),
            Leftovers("results/own_data/grams/*", SECTION, self.grams(*self.kernels)),
            Leftovers("results/own_data/tuning/*", SECTION, [path for _, path in self.tunings]),
            Leftovers(PREDICTIONS, SECTION, self.new_predictions),
        ]

    def _read_table(self, ingest: IngestPlan) -> None:
        table = read_data(asdict(self.settings))
        self.components = len(table.features)
        self._training_rows = round((1 - self.settings.test_fraction) * len(table.values))
        self._other_rows = len(table.values) - self._training_rows
        self._other_rows += sum(len(read_new_rows(path, table.features)[1]) for path in self.new_files)
        if self.components <= 2:
            simulated = [KernelId(Source.SIMULATED, self.components, tau) for tau in self.taus]
            self.kernels["spin"] = {kernel.time: KERNEL.format(kernel=kernel.name) for kernel in simulated}
            if fitted := ingest.kernels(self.components):
                self.kernels[ingest.source] = {kernel.time: kernel.path for kernel in fitted}

    def _gram_cost(self, tau: float) -> Cost:
        model = self.system.model(tau)
        cost = model.cost(self.components, self._training_rows)
        return (
            cost if self.components > 2 else cost._replace(seconds=model.file_cost(self.components).seconds)
        )

    def _tuning_cost(self, wildcards: Any) -> Cost:
        grams = self.gram_count(wildcards.model)
        return tuning_cost(self._training_rows, str(self.settings.task), asdict(self.tuning), grams)

    def _prediction_cost(self) -> Cost:
        """At the longest τ, since the choice is not known yet."""
        model = self.system.model(self.taus[-1])
        return prediction_cost(model, self.components, self._training_rows, self._other_rows)
