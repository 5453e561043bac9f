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
    """A rule's `threads` and `resources`, from a function that estimates a job's cost from its wildcards."""

    cost: Callable[[Any], Cost]

    def threads(self, wildcards: Any) -> int:
        """Return one thread for each few seconds of work."""
        return min(MOST_THREADS, math.ceil(self.cost(wildcards).seconds / _SECONDS_PER_THREAD) or 1)

    def memory_mb(self, wildcards: Any) -> int:
        """Return the estimated memory with a margin, plus that of Python and its libraries."""
        return 300 + math.ceil(_MEMORY_MARGIN * self.cost(wildcards).bytes / 10**6)

    def runtime(self, wildcards: Any, threads: int) -> int:
        """Return the time limit in minutes. Threads gain only √threads, as memory bandwidth limits them."""
        return 10 + math.ceil(_TIME_MARGIN * self.cost(wildcards).seconds / math.sqrt(threads) / 60)
