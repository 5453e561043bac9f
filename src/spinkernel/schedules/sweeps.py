"""The schedule of a classic spin-counting sweep, for a laboratory's own pulse program."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from spinkernel.errors import InputError
from spinkernel.schedules.schedule import MOST_CYCLES, RecordedSequence, Schedule

# At a second a row, more than a week of spectrometer time: a slip of the hand.
MOST_ROWS = 1_000_000


def classic_sweep(
    cycles: Sequence[int],
    steps: int,
    span_deg: float,
    inner: Literal["phase", "cycles"] = "phase",
    cycle_us: float | None = None,
) -> Schedule:
    """A row for each N of `cycles` at each phase shift i × span_deg / steps, i = 0 … steps − 1.

    `inner` names the loop that runs faster. N = 0 gives plain reference FIDs. `cycle_us`, the length of one
    cycle, is recorded if given. Raises InputError for a sweep that can give no kernel, or is too long.
    """
    if wrong := [count for count in cycles if not 0 <= count <= MOST_CYCLES]:
        raise InputError(f"cycles must be from 0 to {MOST_CYCLES:,}, not {wrong[0]}")
    if not any(cycles):
        raise InputError("cycles must hold an N above 0")
    if steps < 2:
        raise InputError(f"a sweep needs 2 steps or more, not {steps}")
    if (rows := len(cycles) * steps) > MOST_ROWS:
        raise InputError(f"{len(cycles):,} N × {steps:,} steps are {rows:,} rows; the most is {MOST_ROWS:,}")
    if cycle_us is not None and not 0 < cycle_us < np.inf:
        raise InputError(f"the length of a cycle must be above 0 µs, not {cycle_us:g}")
    shifts_deg = np.arange(steps) * span_deg / steps
    counts, shifts = np.meshgrid(cycles, shifts_deg, indexing="ij" if inner == "phase" else "xy")
    sequence = None if cycle_us is None else RecordedSequence(cycle_us)
    return Schedule(counts.ravel(), shifts.reshape(-1, 1), np.zeros((rows, 1)), sequence=sequence)
