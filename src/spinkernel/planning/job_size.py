"""What to ask a scheduler for, given a job's estimated CPU seconds and bytes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spinkernel.simulation.costs import Cost

MOST_THREADS = 16
# Shorter jobs run side by side instead, which wastes less.
_SECONDS_PER_THREAD = 8
# Estimates are rough and nodes differ, and a job that a scheduler kills is lost.
_TIME_MARGIN = 6
_MEMORY_MARGIN = 1.15


@dataclass(frozen=True)
class JobSize:
    """The methods are a rule's `threads` and `resources`. `cost` estimates a job from its wildcards."""

    cost: Callable[[Any], Cost]

    def threads(self, wildcards: Any) -> int:
        return min(MOST_THREADS, math.ceil(self.cost(wildcards).seconds / _SECONDS_PER_THREAD) or 1)

    def memory_mb(self, wildcards: Any) -> int:
        return 300 + math.ceil(_MEMORY_MARGIN * self.cost(wildcards).bytes / 10**6)

    def runtime(self, wildcards: Any, threads: int) -> int:
        """In minutes. Memory bandwidth limits what threads gain."""
        return 10 + math.ceil(_TIME_MARGIN * self.cost(wildcards).seconds / math.sqrt(threads) / 60)
