"""The jobs that simulate one system's kernel files: one for a short kernel, and pieces for a long one."""

from functools import cache
from typing import Any

from spinkernel.kernels.identity import KernelId, Source
from spinkernel.planning.job_size import JobSize
from spinkernel.simulation.chunk_plan import ChunkPlan
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_system import SpinSystem


def simulated_kernel(wildcards: Any) -> KernelId:
    """The kernel that a rule's wildcard `kernel` names."""
    return KernelId.named(Source.SIMULATED, wildcards.kernel)


class SeriesJobs:
    """Pieces wait in `piece_folder` until they are joined. The methods take a rule's wildcards."""

    def __init__(self, system: SpinSystem, piece_folder: str, longest_seconds: float) -> None:
        self.system = system
        self.piece_pattern = f"{piece_folder}/{{kernel}}_piece{{piece}}.npz"
        self.piece_size = JobSize(lambda wildcards: self._plan(simulated_kernel(wildcards)).chunk_cost)
        self.kernel_size = JobSize(self._kernel_cost)
        self._plan = cache(
            lambda kernel: ChunkPlan(
                system.model(kernel.time, kernel.components),
                kernel.components,
                samples=0,
                seconds=longest_seconds,
            )
        )

    def cut(self, wildcards: Any) -> ChunkPlan | None:
        """None for a kernel that one job simulates whole."""
        plan = self._plan(simulated_kernel(wildcards))
        return plan if plan.count > 1 else None

    def pieces(self, wildcards: Any) -> list[str]:
        count = cut.count if (cut := self.cut(wildcards)) else 0
        return [self.piece_pattern.format(kernel=wildcards.kernel, piece=piece) for piece in range(count)]

    def _kernel_cost(self, wildcards: Any) -> Cost:
        plan = self._plan(simulated_kernel(wildcards))
        return plan.join_cost if plan.count > 1 else plan.model.file_cost(plan.components)
