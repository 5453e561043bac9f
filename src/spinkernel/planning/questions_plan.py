"""The lists, spin systems and job sizes that the rules of the studies need."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spinkernel.config.paper import DatasetSettings
from spinkernel.config.simulation import CouplingSettings
from spinkernel.config.whole import Config
from spinkernel.errors import InputError
from spinkernel.hamiltonian import DOUBLE_QUANTUM, Anisotropy
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.learning.encoding import LONG_TAU, encodings, repeats_are_affordable
from spinkernel.planning.job_size import JobSize
from spinkernel.planning.simulation_plan import simulated_kernel
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem
from spinkernel.virtual.lattice_model import LatticeModel

STUDIES = (
    "gaussian", "pulse_response", "hamiltonians", "best_tau", "swap_test", "shortcuts", "robustness",
    "lattice_sweeps", "lattice",
)  # fmt: skip
"""The names of the studies, in the order of the report."""

_PAPER_CYCLE_US = 60
_PAPER_STEP = 0.001
# Matching a width takes about three kernels, at twice the τ.
_MATCHING_EFFORT = 6
# Rows and columns, to size the jobs without importing scikit-learn.
_REAL_SHAPES = {"iris": (150, 4), "wine": (178, 13), "diabetes": (442, 10), "breast_cancer": (569, 30)}
_SYNTHETIC_COLUMNS = 10


class QuestionsPlan:
    """The plan of all studies."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.comparisons = ComparisonPlan(config)
        self.variants = VariantPlan(config)
        self.sections = [f"results/studies/{study}.json" for study in STUDIES]

    def repeated_datasets(self, _: Any) -> DatasetSettings:
        """Return the settings of the paper's tasks, for a study that gives an interval over their draws."""
        if self._config.datasets.draws < 2:
            raise InputError("config.yaml: the studies' intervals need datasets.draws of 2 or more")
        return self._config.datasets


class ComparisonPlan:
    """The jobs that compare kernels. The methods take a rule's wildcards.

    The wildcard `model` is `classical`, `spin`, `paper` for the paper's encoding, `tops`, or one of
    `hamiltonians`, such as `xi-1_1_0`. All spins have random couplings of order 1, for which the encodings
    are made, whatever the section `simulation` says.
    """

    def __init__(self, config: Config) -> None:
        self._settings = settings = config.studies
        self._draws = config.datasets.draws
        weights = [DOUBLE_QUANTUM, *(Anisotropy(*each) for each in settings.hamiltonians.anisotropies)]
        self.hamiltonians = {"xi" + "_".join(f"{weight:g}" for weight in each): each for each in weights}
        self.collections = ["synthetic", "real"] if settings.real_data.datasets else ["synthetic"]
        response, lattice = settings.pulse_response, config.virtual_spectrometer.model
        self.trains = [f"N{train.cycles}_D{train.blocks}" for train in response.trains]
        self.lattice = LatticeModel(
            _PAPER_CYCLE_US, lattice.cells, response.samples, lattice.step_us, response.seed
        )
        self.response_rows = max(response.training_rows) + response.test_rows
        self.synthetic_size = JobSize(self._synthetic_cost)
        self.real_size = JobSize(self._real_cost)
        self.response_size = JobSize(self._response_cost)

    def synthetic_system(self, wildcards: Any) -> SpinSystem:
        """Return the model's spins for the synthetic datasets. Hamiltonians are compared on fewer."""
        is_hamiltonian = wildcards.model in self.hamiltonians
        section = self._settings.hamiltonians if is_hamiltonian else self._settings.synthetic_data
        return self._system(wildcards, section.spins)

    def real_system(self, wildcards: Any) -> SpinSystem:
        """Return the model's spins for the real datasets."""
        return self._system(wildcards, self._settings.real_data.spins)

    def response_system(self, wildcards: Any) -> SpinSystem:
        """Return the model's spins for the pulse responses, in the thermal state."""
        response = self._settings.pulse_response
        system = self._system(wildcards, response.spins)
        return replace(system, state="thermal", couplings=CouplingSettings(seed=response.seed))

    def responses(self, wildcards: Any) -> list[str]:
        """Name the responses that the model learns: all, or for a Hamiltonian the lattice's first."""
        names = [f"{system}_{train}" for system in ("lattice", "cluster") for train in self.trains]
        return names[:1] if wildcards.model in self.hamiltonians else names

    def _system(self, wildcards: Any, spins: int) -> SpinSystem:
        """Return this many randomly coupled spins, under the model's Hamiltonian or else Eq. 14."""
        anisotropy = self.hamiltonians.get(wildcards.model, DOUBLE_QUANTUM)
        return SpinSystem(spins, CouplingSettings(), anisotropy=anisotropy)

    def _synthetic_cost(self, wildcards: Any) -> Cost:
        """Estimate the job that scores one model on every draw of every synthetic dataset."""
        settings = self._settings.synthetic_data
        cost = _table_cost(wildcards, self.synthetic_system(wildcards), settings.rows, _SYNTHETIC_COLUMNS)
        return _with_tuning([cost] * len(settings.datasets) * self._draws, 1, settings.rows)

    def _real_cost(self, wildcards: Any) -> Cost:
        """Estimate the job that scores one model on every split of scikit-learn's real datasets."""
        shapes = [_REAL_SHAPES[name] for name in self._settings.real_data.datasets]
        costs = [_table_cost(wildcards, self.real_system(wildcards), *shape) for shape in shapes]
        return _with_tuning(costs, self._settings.real_data.splits, max(shapes)[0])

    def _response_cost(self, wildcards: Any) -> Cost:
        """Estimate the spin kernel's cost, which is of the same order as that of its rivals."""
        settings, system = self._settings.pulse_response, self.response_system(wildcards)
        costs = [
            _in_sequence([system.model(tau).cost(train.blocks, self.response_rows) for tau in settings.taus])
            for train in settings.trains[: len(self.responses(wildcards))]
        ]
        return _with_tuning(costs, settings.splits * len(settings.training_rows), self.response_rows)


class VariantPlan:
    """The paper's kernel at other τ and on other spin systems. The wildcard `variant` is a key of `systems`.

    Attributes:
        systems: the variants `exact`, `trotter` and `thermal` of the study of shortcuts, and those of the
            study of robustness, such as `spins20_seed1`.
        swept: the system of the sweep over τ, and `swept_kernels` the names of its kernels.
        kernels: the names of the paper's kernels, such as `D1_tau0.02`, by their number of components.
        trotter_is_papers: whether `trotter` is the paper's own simulation, whose files are then used.
    """

    def __init__(self, config: Config) -> None:
        self._simulation = simulation = config.simulation
        self._robustness = robustness = config.studies.robustness
        self.swept = SpinSystem.native(simulation, simulation.spins)
        self.swept_kernels = _names(2, sorted({*config.studies.taus, config.studies.swap_test.tau}))
        self.kernels = {components: _names(components, simulation.taus(components)) for components in (1, 2)}
        # The paper's shortcuts are those of its own Hamiltonian, whose Trotter steps alone are quick.
        exact = replace(self.swept, anisotropy=DOUBLE_QUANTUM)
        self.systems = {
            "exact": exact,
            "trotter": replace(exact, step=simulation.step or _PAPER_STEP, step_limit=None),
            "thermal": replace(exact, state="thermal"),
        }
        self.trotter_is_papers = self.systems["trotter"] == SpinSystem.of_paper(simulation)
        for spins in {*robustness.spins, simulation.spins}:
            for seed in robustness.seeds:
                couplings = replace(exact.couplings, kind="random", file=None, seed=seed)
                self.systems[f"spins{spins}_seed{seed}"] = replace(
                    self.swept, spins=spins, couplings=couplings
                )
        self.sizes = {
            1: JobSize(lambda wildcards: self._cost(wildcards.variant, 1)),
            2: JobSize(lambda wildcards: self._cost(wildcards.variant, 2)),
        }
        self.sweep_size = JobSize(
            lambda wildcards: self.swept.model(simulated_kernel(wildcards).time).cost(2)
        )
        self.matching_size = JobSize(lambda _: _in_sequence([self._cost("thermal", 1)] * _MATCHING_EFFORT))

    def robustness_kernels(self, _: Any) -> list[str]:
        """Name the kernels of the study of robustness, such as `spins20_seed1/D1_tau0.02`.

        Those of one component come in each of its sizes, and those of two in the size of the paper's own.
        """
        if len(self._simulation.taus_1d) < 2:
            raise InputError(
                "config.yaml: the study of trends needs two values or more in simulation.taus_1d"
            )
        sizes = {1: self._robustness.spins, 2: [self._simulation.spins]}
        return [
            f"spins{spins}_seed{seed}/{kernel}"
            for spins in sorted({*sizes[1], *sizes[2]})
            for seed in self._robustness.seeds
            for components in (1, 2)
            if spins in sizes[components]
            for kernel in self.kernels[components]
        ]

    def _cost(self, variant: str, components: int) -> Cost:
        """Estimate the job that simulates a variant's kernels of this many components at every τ."""
        system = self.systems[variant]
        return _in_sequence([system.model(tau).cost(components) for tau in self._simulation.taus(components)])


def _names(components: int, taus: Sequence[float]) -> list[str]:
    return [KernelId(Source.SIMULATED, components, tau).name for tau in taus]


def _in_sequence(costs: Sequence[Cost]) -> Cost:
    """Return the cost of doing one computation after another: their total time, and their peak memory."""
    return Cost(sum(cost.seconds for cost in costs), max(cost.bytes for cost in costs))


def _table_cost(wildcards: Any, system: SpinSystem, rows: int, columns: int) -> Cost:
    """Estimate the cost of a model's Gram matrices on one table, by those of the estimators' encoding."""
    if wildcards.model == "classical":
        return Cost(0, 0)
    choices = encodings(columns, repeat=repeats_are_affordable(system.spins, system.state))
    return _in_sequence([system.model(LONG_TAU).cost(columns * each.repeats, rows) for each in choices])


def _with_tuning(problems: Sequence[Cost], splits: int, rows: int) -> Cost:
    """Add the cost of tuning: 0.2 s for a split of 150 rows, and memory for some sixty Gram matrices."""
    seconds, memory = _in_sequence(problems)
    return Cost(
        seconds + 0.2 * len(problems) * splits * max(1, rows / 150) ** 2, memory + 60 * 8 * (2 * rows) ** 2
    )
