"""Which kernels and trials the studies of open questions need, and what they cost."""

from dataclasses import replace
from typing import Any

from spinkernel.config.paper import DatasetSettings
from spinkernel.config.whole import Config
from spinkernel.errors import InputError
from spinkernel.open_questions.variants import EXACT, VariantKernel, kernel_file
from spinkernel.paper.datasets import CLASSIFICATION_TASKS, REGRESSION_TASKS
from spinkernel.planning.job_size import JobSize
from spinkernel.planning.simulation_plan import simulated_kernel
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem

TRIALS = "results/studies/trials"
PAPER_TASKS = REGRESSION_TASKS + CLASSIFICATION_TASKS
PAPER_STEP = 0.001
# Rows and columns, to size the jobs without importing scikit-learn.
REAL_SHAPES = {"iris": (150, 4), "wine": (178, 13), "diabetes": (442, 10), "breast_cancer": (569, 30)}


class QuestionsPlan:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.settings = settings = config.studies
        simulation, robustness = config.simulation, settings.robustness
        self.taus = sorted(settings.taus)
        self.real_system = SpinSystem.native(simulation, settings.real_data.spins)
        exact = SpinSystem.native(simulation, simulation.spins)
        self._shortcuts = {
            EXACT: exact,
            "trotter": replace(exact, step=simulation.step or PAPER_STEP),
            "thermal": replace(exact, state="thermal"),
        }
        self._random = {
            f"spins{spins}_seed{seed}": replace(
                exact, spins=spins, couplings=replace(exact.couplings, kind="random", file=None, seed=seed)
            )
            for spins in sorted({*robustness.spins, simulation.spins})
            for seed in robustness.seeds
        }
        self.systems = self._shortcuts | self._random
        sweeps = [f"{TRIALS}/sweep_tau{tau}.csv" for tau in sorted({*self.taus, settings.swap_test.tau})]
        self.trials = {
            "gaussian": [
                f"{TRIALS}/gaussian_{name}.csv" for name in PAPER_TASKS + settings.real_data.datasets
            ],
            "best_tau": sweeps,
            "swap_test": sweeps,
            "shortcuts": [f"{TRIALS}/shortcuts.csv"],
            "robustness": [f"{TRIALS}/robustness.csv"],
        }
        self.sections = [f"results/studies/{study}.json" for study in self.trials]
        self.kernel_size = JobSize(self._kernel_cost)
        self.real_grams_size = JobSize(self._real_grams_cost)

    def task_kernels(self, wildcards: Any) -> list[str]:
        components = 1 if wildcards.dataset in REGRESSION_TASKS else 2
        return [kernel_file(EXACT, components, tau) for tau in self.taus]

    def repeated_datasets(self, _: Any) -> DatasetSettings:
        """The settings of the paper's tasks, for a study that gives an interval over their draws."""
        if self._config.datasets.draws < 2:
            raise InputError("config.yaml: the studies' intervals need datasets.draws of 2 or more")
        return self._config.datasets

    def variants(self, study: str) -> list[VariantKernel]:
        """The kernels that a study fits the paper's tasks with."""
        simulation = self._config.simulation
        if study == "robustness" and len(simulation.taus_1d) < 2:
            raise InputError(
                "config.yaml: the study of trends needs two values or more in simulation.taus_1d"
            )
        sizes = {1: self.settings.robustness.spins, 2: [simulation.spins]}
        return [
            VariantKernel(name, system, components, tau)
            for name, system in (self._shortcuts if study == "shortcuts" else self._random).items()
            for components in (1, 2)
            if study == "shortcuts" or system.spins in sizes[components]
            for tau in simulation.taus(components)
        ]

    def _kernel_cost(self, wildcards: Any) -> Cost:
        kernel = simulated_kernel(wildcards)
        return self.systems[wildcards.variant].model(kernel.time).cost(kernel.components)

    def _real_grams_cost(self, wildcards: Any) -> Cost:
        rows, columns = REAL_SHAPES[wildcards.dataset]
        costs = [self.real_system.model(tau).cost(columns, rows) for tau in self.taus]
        return Cost(sum(cost.seconds for cost in costs), costs[-1].bytes)
