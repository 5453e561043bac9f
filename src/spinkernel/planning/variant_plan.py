"""The kernels that the studies of the paper's own protocol need, and what they cost."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spinkernel.config.whole import Config
from spinkernel.errors import InputError
from spinkernel.hamiltonian import DOUBLE_QUANTUM
from spinkernel.open_questions.variants import EXACT, MATCHED, VariantKernel, kernel_file
from spinkernel.planning.job_size import JobSize
from spinkernel.planning.simulation_plan import simulated_kernel
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem

SWEEP = "sweep"
PAPER_STEP = 0.001
# Matching a width takes about three kernels, at twice the τ.
_MATCHING_EFFORT = 6


def total_cost(costs: Sequence[Cost], repeats: float = 1) -> Cost:
    """Of pieces of work that follow one another."""
    return Cost(repeats * sum(cost.seconds for cost in costs), max(cost.bytes for cost in costs))


class VariantPlan:
    """The paper's kernel at other τ and on other systems. A job's wildcard `variant` names its system."""

    def __init__(self, config: Config) -> None:
        self._simulation, self._robustness = simulation, robustness = (
            config.simulation,
            config.studies.robustness,
        )
        self.swept = SpinSystem.native(simulation, simulation.spins)
        # The paper's shortcuts are those of its own Hamiltonian, whose Trotter steps alone are quick.
        exact = replace(self.swept, anisotropy=DOUBLE_QUANTUM)
        self.thermal = replace(exact, state="thermal")
        trotter = replace(exact, step=simulation.step or PAPER_STEP, step_limit=None)
        self._shortcuts = {EXACT: exact, "trotter": trotter, "thermal": self.thermal}
        self._random = {
            f"spins{spins}_seed{seed}": replace(
                self.swept,
                spins=spins,
                couplings=replace(exact.couplings, kind="random", file=None, seed=seed),
            )
            for spins in sorted({*robustness.spins, simulation.spins})
            for seed in robustness.seeds
        }
        self.systems = self._shortcuts | self._random
        self.sizes = {1: JobSize(lambda job: self._cost(job, 1)), 2: JobSize(lambda job: self._cost(job, 2))}
        self.sweep_size = JobSize(lambda job: self.swept.model(simulated_kernel(job).time).cost(2))
        self.matching_size = JobSize(lambda _: self._series_cost(self.thermal, 1, _MATCHING_EFFORT))

    def files(self, components: int, variant: str = "{variant}") -> list[str]:
        return [kernel_file(variant, components, tau) for tau in self._simulation.taus(components)]

    def fitted(self, study: str) -> list[VariantKernel]:
        """The kernels that a study fits the paper's tasks with."""
        simulation = self._simulation
        if study == "shortcuts":
            systems = [
                (name, system, components)
                for name, system in self._shortcuts.items()
                for components in (1, 2)
            ]
            systems.append((MATCHED, self.thermal, 1))
        elif len(simulation.taus_1d) < 2:
            raise InputError(
                "config.yaml: the study of trends needs two values or more in simulation.taus_1d"
            )
        else:
            systems = [
                (name, system, components)
                for name, system in self._random.items()
                for components, sizes in ((1, self._robustness.spins), (2, [simulation.spins]))
                if system.spins in sizes
            ]
        return [
            VariantKernel(name, system, components, tau)
            for name, system, components in systems
            for tau in simulation.taus(components)
        ]

    def _cost(self, wildcards: Any, components: int) -> Cost:
        return self._series_cost(self.systems[wildcards.variant], components)

    def _series_cost(self, system: SpinSystem, components: int, repeats: float = 1) -> Cost:
        return total_cost(
            [system.model(tau).cost(components) for tau in self._simulation.taus(components)], repeats
        )
