"""What to ask a scheduler for, given a job's estimated CPU seconds and bytes."""

import math

MOST_THREADS = 16
# Shorter jobs run side by side instead, which wastes less.
_SECONDS_PER_THREAD = 8
# Estimates are rough and nodes differ, and a job that a scheduler kills is lost.
_TIME_MARGIN = 6
_MEMORY_MARGIN = 1.15


def threads(seconds: float) -> int:
    return min(MOST_THREADS, math.ceil(seconds / _SECONDS_PER_THREAD) or 1)


def memory_mb(size: float) -> int:
    return 300 + math.ceil(_MEMORY_MARGIN * size / 10**6)


def runtime_minutes(seconds: float, threads: int) -> int:
    """Memory bandwidth limits what threads gain."""
    return 10 + math.ceil(_TIME_MARGIN * seconds / math.sqrt(threads) / 60)
