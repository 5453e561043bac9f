"""The spins that a job simulates, as the config describes them. Planning uses this module."""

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
    """All settings that decide a simulated kernel, except τ."""

    spins: int
    couplings: CouplingSettings
    step: float | None = None
    state: State = "pure"
    engine: Engine = "native"
    seed: int = 0
    anisotropy: tuple[float, float, float] = DOUBLE_QUANTUM
    step_limit: InitVar[StepLimit | None] = None
    """The limit on the Trotter error. It changes no kernel, so it is not a field, and re-runs no job."""

    def __post_init__(self, step_limit: StepLimit | None) -> None:
        # The class is frozen, so the limit cannot be assigned as an attribute.
        vars(self)["step_limit"] = step_limit

    @classmethod
    def of_paper(cls, simulation: SimulationSettings) -> Self:
        """Return the system that the config's section `simulation` describes."""
        options = simulation.step, simulation.state, simulation.engine, simulation.seed
        limit = StepLimit(simulation.max_step_error, "simulation.step")
        return cls(simulation.spins, simulation.couplings, *options, simulation.anisotropy, step_limit=limit)

    @classmethod
    def native(
        cls, simulation: SimulationSettings, spins: int, state: State = "pure", step: float | None = None
    ) -> Self:
        """Return that section's Hamiltonian on the native engine, with another size, state and step.

        `spins` is ignored if the couplings come from a file, which fixes their number.
        """
        count = simulation.spins if simulation.couplings.file else spins
        limit = StepLimit(simulation.max_step_error, "own_data.step")
        options = simulation.seed, simulation.anisotropy
        return cls(count, simulation.couplings, step, state, "native", *options, step_limit=limit)

    @property
    def unused_code(self) -> list[str]:
        """The module of the other engine, whose edits need not re-run this system's jobs."""
        return [f"spinkernel.engines.{'native' if self.engine == 'qulacs' else 'qulacs'}"]

    def kernel_arguments(self) -> dict[str, Any]:
        """Return the keyword arguments of `SpinKernel`, except `tau`."""
        options = {"step": self.step, "state": self.state, "engine": self.engine, "seed": self.seed}
        return {"couplings": self.coupling_matrix(), **options, "anisotropy": self.anisotropy}

    def model(self, tau: float, components: int = 2) -> SpinModel:
        """Return the checked settings of the kernel at this τ.

        Raises `InputError` for bad settings, or if the Trotter step is too coarse for this many components.
        """
        model = SpinModel.checked(tau=float(tau), **self.kernel_arguments())
        if limit := vars(self)["step_limit"]:
            limit.check(model, components)
        return model

    def coupling_matrix(self) -> np.ndarray:
        """Draw the (spins, spins) couplings, or read them from the config's file, and scale them."""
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
