"""The spins that a job simulates, as the config describes them. Light enough to use while planning."""

from dataclasses import InitVar, dataclass
from typing import Any, Self

import numpy as np

from spinkernel.config.simulation import CouplingSettings, Engine, SimulationSettings, State
from spinkernel.errors import InputError
from spinkernel.files.spreadsheet import read_matrix, read_table
from spinkernel.hamiltonian import DOUBLE_QUANTUM, checked_couplings, dipolar_couplings, random_couplings
from spinkernel.simulation.spin_model import SpinModel
from spinkernel.simulation.trotter_error import StepLimit


@dataclass(frozen=True)
class SpinSystem:
    """All that decides a simulated kernel, but for τ."""

    spins: int
    couplings: CouplingSettings
    step: float | None = None
    state: State = "pure"
    engine: Engine = "native"
    seed: int = 0
    anisotropy: tuple[float, float, float] = DOUBLE_QUANTUM
    step_limit: InitVar[StepLimit | None] = None
    """It decides no value of a kernel, so it is no field, and a change of it runs no job again."""

    def __post_init__(self, step_limit: StepLimit | None) -> None:
        vars(self)["step_limit"] = step_limit

    @classmethod
    def of_paper(cls, simulation: SimulationSettings) -> Self:
        """Exactly as the section `simulation` says."""
        options = simulation.step, simulation.state, simulation.engine, simulation.seed
        limit = StepLimit(simulation.max_step_error, "simulation.step")
        return cls(simulation.spins, simulation.couplings, *options, simulation.anisotropy, step_limit=limit)

    @classmethod
    def native(
        cls, simulation: SimulationSettings, spins: int, state: State = "pure", step: float | None = None
    ) -> Self:
        """The simulation's Hamiltonian on the native engine, on this many spins unless a file fixes them."""
        count = simulation.spins if simulation.couplings.file else spins
        limit = StepLimit(simulation.max_step_error, "own_data.step")
        options = simulation.seed, simulation.anisotropy
        return cls(count, simulation.couplings, step, state, "native", *options, step_limit=limit)

    @property
    def unused_code(self) -> list[str]:
        """The other engine, whose changes cannot alter this system's kernels."""
        return [f"spinkernel.engines.{'native' if self.engine == 'qulacs' else 'qulacs'}"]

    def kernel_arguments(self) -> dict[str, Any]:
        """Those of `SpinKernel`, but for τ."""
        options = {"step": self.step, "state": self.state, "engine": self.engine, "seed": self.seed}
        return {"couplings": self.coupling_matrix(), **options, "anisotropy": self.anisotropy}

    def model(self, tau: float, components: int = 2) -> SpinModel:
        """Raises `InputError` if the settings give no kernel, or one that is far from exact evolution."""
        model = SpinModel.checked(tau=float(tau), **self.kernel_arguments())
        if limit := vars(self)["step_limit"]:
            limit.check(model, components)
        return model

    def coupling_matrix(self) -> np.ndarray:
        kind, path = self.couplings.kind, self.couplings.file
        if kind == "random":
            if path is not None:
                raise InputError(
                    f"config.yaml: couplings.file is {path}, so couplings.kind must be dipolar or matrix"
                )
            return self.couplings.scale * random_couplings(self.spins, self.couplings.seed)
        if path is None:
            raise InputError(f"config.yaml: couplings of the kind {kind} need couplings.file")
        if kind == "dipolar":
            table = read_table(path, "xyz")
            numbers = np.column_stack([table.numbers(axis) for axis in "xyz"])
        else:
            numbers = read_matrix(path)
        try:
            couplings = checked_couplings(dipolar_couplings(numbers) if kind == "dipolar" else numbers)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        if len(couplings) != self.spins:
            raise InputError(
                f"{path}: describes {len(couplings)} spins, but config.yaml asks for {self.spins}"
            )
        return self.couplings.scale * couplings
