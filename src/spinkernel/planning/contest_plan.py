"""The jobs that compare kernels on datasets and on the lattice's response, and what they cost."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spinkernel.config.simulation import CouplingSettings
from spinkernel.config.studies import PulseTrain
from spinkernel.config.whole import Config
from spinkernel.hamiltonian import DOUBLE_QUANTUM, Anisotropy
from spinkernel.learning.encoding import LONG_TAU, encodings, repeats_are_affordable
from spinkernel.planning.job_size import JobSize
from spinkernel.planning.variant_plan import total_cost
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem
from spinkernel.virtual.lattice_model import LatticeModel

TRIALS = "results/studies/trials"
RESPONSE_FILE = "results/studies/responses/N{cycles}_D{blocks}.npz"
CLASSICAL, ESTIMATORS = "classical", "spin"
PAPER_CYCLE_US = 60
# Rows and columns, to size the jobs without importing scikit-learn.
_REAL_SHAPES = {"iris": (150, 4), "wine": (178, 13), "diabetes": (442, 10), "breast_cancer": (569, 30)}
_SYNTHETIC_COLUMNS = 10


def _model_name(anisotropy: Sequence[float]) -> str:
    return "xi" + "_".join(f"{weight:g}" for weight in anisotropy)


class ContestPlan:
    """The comparisons of kernels. A job's wildcard `model` says whose trials it makes.

    That is the classical kernels, the spin kernel as the estimators have it, or one of the Hamiltonians, such
    as `xi-1_1_0`. All spins have random couplings of order 1, for which the encoding is made, whatever
    `simulation` says.
    """

    def __init__(self, config: Config) -> None:
        self._config, self._settings = config, config.studies
        weights = [DOUBLE_QUANTUM, *(Anisotropy(*each) for each in self._settings.hamiltonians.anisotropies)]
        self.anisotropies = {_model_name(each): each for each in weights}
        response, lattice = self._settings.pulse_response, config.virtual_spectrometer.model
        self.lattice = LatticeModel(
            PAPER_CYCLE_US, lattice.cells, response.samples, lattice.step_us, response.seed
        )
        self.response_rows = max(response.training_rows) + response.test_rows
        self.synthetic_size = JobSize(self._synthetic_cost)
        self.real_size = JobSize(self._real_cost)
        self.response_size = JobSize(self._response_cost)

    def trials(self, collections: Sequence[str], models: Sequence[str]) -> list[str]:
        return [f"{TRIALS}/{collection}_{model}.csv" for collection in collections for model in models]

    def synthetic_system(self, wildcards: Any) -> SpinSystem | None:
        settings, is_hamiltonian = self._settings, wildcards.model in self.anisotropies
        return self._system(
            wildcards, (settings.hamiltonians if is_hamiltonian else settings.synthetic_data).spins
        )

    def real_system(self, wildcards: Any) -> SpinSystem | None:
        return self._system(wildcards, self._settings.real_data.spins)

    def response_system(self, wildcards: Any) -> SpinSystem | None:
        response = self._settings.pulse_response
        system = self._system(wildcards, response.spins)
        return system and replace(system, state="thermal", couplings=CouplingSettings(seed=response.seed))

    def response_files(self, wildcards: Any) -> list[str]:
        return [RESPONSE_FILE.format(**vars(train)) for train in self._trains(wildcards)]

    def _trains(self, wildcards: Any) -> Sequence[PulseTrain]:
        trains = self._settings.pulse_response.trains
        return trains[:1] if wildcards.model in self.anisotropies else trains

    def _system(self, wildcards: Any, spins: int) -> SpinSystem | None:
        if wildcards.model == CLASSICAL:
            return None
        return SpinSystem(
            spins, CouplingSettings(), anisotropy=self.anisotropies.get(wildcards.model, DOUBLE_QUANTUM)
        )

    def _synthetic_cost(self, wildcards: Any) -> Cost:
        settings = self._settings.synthetic_data
        cost = _table_cost(self.synthetic_system(wildcards), 2 * settings.rows, _SYNTHETIC_COLUMNS)
        return _with_tuning([cost] * len(settings.datasets) * self._config.datasets.draws, 1, settings.rows)

    def _real_cost(self, wildcards: Any) -> Cost:
        shapes = [_REAL_SHAPES[name] for name in self._settings.real_data.datasets]
        costs = [_table_cost(self.real_system(wildcards), *shape) for shape in shapes]
        return _with_tuning(costs, self._settings.real_data.splits, max(shapes)[0])

    def _response_cost(self, wildcards: Any) -> Cost:
        settings, system = self._settings.pulse_response, self.response_system(wildcards)
        costs = [
            total_cost([system.model(tau).cost(train.blocks, self.response_rows) for tau in settings.taus])
            if system
            else Cost(0, 0)
            for train in self._trains(wildcards)
        ]
        return _with_tuning(costs, settings.splits * len(settings.training_rows), self.response_rows)


def _table_cost(system: SpinSystem | None, rows: int, columns: int) -> Cost:
    if system is None:
        return Cost(0, 0)
    ladder = encodings(columns, repeat=repeats_are_affordable(system.spins, system.state))
    model = system.model(LONG_TAU)
    return total_cost([model.cost(columns * encoding.repeats, rows) for encoding in ladder])


def _with_tuning(problems: Sequence[Cost], splits: int, rows: int) -> Cost:
    """Tuning one split of 150 rows takes about 0.2 s, and some sixty Gram matrices may be in memory."""
    seconds, memory = total_cost(problems)
    return Cost(
        seconds + 0.2 * len(problems) * splits * max(1, rows / 150) ** 2, memory + 60 * 8 * (2 * rows) ** 2
    )
