"""The schedule of a spin-counting sweep, for a laboratory's own pulse program."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError
from spinkernel.schedules.schedule import MOST_CYCLES, ORDER_STEPS, RecordedSequence, Schedule

# At a second a row, this is more than a week of spectrometer time, and so a typing error.
MOST_ROWS = 1_000_000


def classic_sweep(
    cycles: Sequence[int],
    steps: int,
    span_deg: float,
    inner: Literal["phase", "cycles"] = "phase",
    cycle_us: float | None = None,
    *,
    start_deg: float = 0,
    include_end: bool = False,
    orders: Literal["even", "all"] = "even",
) -> Schedule:
    """Return a row for each N at each of `steps` equally spaced phases.

    Args:
        cycles: the N, in the order acquired. N = 0 gives plain reference FIDs.
        steps: the number of phases for each N.
        span_deg: the angle that the phases cover. It may be several turns, or negative for falling phases.
        inner: the loop that runs faster.
        cycle_us: the length of one cycle, which is recorded if given.
        start_deg: the first phase.
        include_end: whether the last phase is `start_deg + span_deg`, rather than one step short of it.
        orders: "even" for a double-quantum sequence, or "all" for a single-quantum one.

    Raises:
        InputError: for a sweep that can give no kernel, or is too long.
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
    if not np.isfinite([start_deg, span_deg]).all() or abs(span_deg) < 90:
        raise InputError(f"the phases must span 90 degrees or more, not {span_deg:g} from {start_deg:g}")
    shifts_deg = start_deg + np.arange(steps) * span_deg / (steps - include_end)
    counts, shifts = np.meshgrid(cycles, shifts_deg, indexing="ij" if inner == "phase" else "xy")
    schedule = Schedule(
        counts.ravel(),
        shifts.reshape(-1, 1),
        np.zeros((rows, 1)),
        sequence=None if cycle_us is None else RecordedSequence(cycle_us),
        order_step=ORDER_STEPS[orders],
    )
    if not schedule.is_echo.any():
        raise InputError(
            f"no phase of this sweep is the echo, at a multiple of {schedule.period_deg:g} degrees; "
            "check the "
            "start, and whether the end is included"
        )
    if schedule.is_echo[~schedule.is_reference].all():
        raise InputError("every phase of this sweep is an echo; it needs more steps")
    return schedule


def schedule_from_arrays(
    phases_deg: ArrayLike,
    cycles: ArrayLike,
    orders: str,
    values: ArrayLike | None = None,
    errors: ArrayLike | None = None,
) -> Schedule:
    """Return the schedule of one component with a row for each phase, or raise `InputError`.

    `cycles` and `errors` may be one number for all rows. `orders` is "even" or "all".
    """
    if np.ndim(phases_deg) != 1 or not np.size(phases_deg):
        raise InputError(
            f"phases_deg must have one phase for each row, but has the shape {np.shape(phases_deg)}"
        )
    if orders not in ORDER_STEPS:
        raise InputError(f"orders must be 'even' or 'all', not {orders!r}")
    rows = np.size(phases_deg)
    counts = _column("cycles", cycles, rows)
    if ((counts < 0) | (counts > MOST_CYCLES) | (counts != counts.round())).any():
        raise InputError(f"cycles must be whole numbers from 0 to {MOST_CYCLES:,}")
    value_errors = None if errors is None else _column("errors", errors, rows)
    if value_errors is not None and (value_errors <= 0).any():
        raise InputError("errors must be above 0")
    return Schedule(
        counts.astype(int),
        _column("phases_deg", phases_deg, rows)[:, None],
        np.zeros((rows, 1)),
        order_step=ORDER_STEPS[orders],
        values=None if values is None else _column("values", values, rows),
        value_errors=value_errors,
    )


def _column(name: str, numbers: ArrayLike, rows: int) -> np.ndarray:
    """Return a finite real number for each row, or raise `InputError`."""
    array = np.asarray(numbers)
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise InputError(f"{name} must be finite real numbers")
    if array.shape not in ((), (rows,)):
        raise InputError(f"{name} has the shape {array.shape}, but there are {rows:,} phases")
    return np.full(rows, array, float)
