"""The schedule of an acquisition, with one row for each FID in the order acquired, and its `schedule.csv`."""

import math
import re
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TypeVar

import numpy as np

from spinkernel.errors import InputError
from spinkernel.files.spreadsheet import read_table, write_table
from spinkernel.files.table import Table, is_number, name_key
from spinkernel.hamiltonian import ORDER_STEP


@dataclass(frozen=True)
class RecordedSequence:
    """The settings of a pulse sequence that decide which kernel it measures.

    The schedule of a user's own program may know the length of a cycle alone.
    """

    cycle_us: float
    """The length of one forward cycle, so that N cycles evolve for N times this."""
    pulse_us: float | None = None
    dipolar_share: float | None = None
    pattern: str | None = None

    def __str__(self) -> str:
        """Describe the known settings for a message, such as "cycles of 60 µs, pulses of 1.5 µs"."""
        phrases = [f"cycles of {self.cycle_us:g} µs"]
        if self.pulse_us is not None:
            phrases.append(f"pulses of {self.pulse_us:g} µs")
        if self.dipolar_share is not None:
            phrases.append(f"dipolar share {self.dipolar_share:g}")
        if self.pattern is not None:
            phrases.append(f"pattern {self.pattern}")
        return ", ".join(phrases)


@dataclass(frozen=True, eq=False)
class Schedule:
    """The rows of an acquisition. Row i measures k(forward_deg[i], backward_deg[i]) at N = cycles[i]."""

    cycles: np.ndarray
    """Integers, (rows,)."""
    forward_deg: np.ndarray
    """(rows, components)."""
    backward_deg: np.ndarray
    skip: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    """True for each row that the user wants left out of the fit. By default there is none."""
    sequence: RecordedSequence | None = None
    """None if the schedule does not say."""
    order_step: int = ORDER_STEP
    """The spacing of the coherence orders: 2 for a double-quantum sequence, 1 for a single-quantum one."""
    values: np.ndarray | None = None
    """The integrated signal of each row, in any unit, for an acquisition without FIDs."""
    value_errors: np.ndarray | None = None
    """The standard errors of `values`, if they are stated."""

    def __post_init__(self) -> None:
        if not len(self.skip):
            object.__setattr__(self, "skip", np.zeros(len(self), bool))

    def __len__(self) -> int:
        return len(self.cycles)

    def __getitem__(self, rows: slice | np.ndarray) -> "Schedule":
        """Return the schedule of the rows that a slice, a mask or an array of indices selects."""
        columns = {name: column for name, column in vars(self).items() if isinstance(column, np.ndarray)}
        return replace(self, **{name: column[rows] for name, column in columns.items()})  # type: ignore[arg-type]

    @property
    def components(self) -> int:
        """The number of angles in each direction: 1 or 2."""
        return self.forward_deg.shape[1]

    @property
    def period_deg(self) -> float:
        """The phase shift after which the signal repeats."""
        return 360 / self.order_step

    @property
    def distances_deg(self) -> np.ndarray:
        """Each row's distance from the echo: the largest of its phase shifts, within half a period."""
        half = self.period_deg / 2
        return np.abs((self.forward_deg - self.backward_deg + half) % self.period_deg - half).max(axis=1)

    @property
    def is_reference(self) -> np.ndarray:
        """The plain FIDs, with no evolution."""
        return self.cycles == 0

    @property
    def is_echo(self) -> np.ndarray:
        """The rows that evolve forward and back at the same angles, and so measure k(x, x) = 1."""
        return (self.distances_deg < 1e-6 * self.period_deg) & ~self.is_reference


Value = TypeVar("Value")

MOST_CYCLES = 100_000
# With the words that German and French spreadsheets save for their truth values.
_SKIPPED = re.compile(r"x|×|✓|✔|y|yes|skip|true|wahr|vrai|1([.,]0*)?", re.IGNORECASE)
_KEPT = re.compile(r"|n|no|keep|false|falsch|faux|0([.,]0*)?", re.IGNORECASE)
ORDER_STEPS = {"even": 2, "all": 1}


def read_schedule(path: str | PathLike[str], *, with_values: bool = True) -> Schedule:
    """Read a `schedule.csv`, whose columns docs/ingest.md describes.

    Args:
        path: the file.
        with_values: whether to read the columns `value` and `value_error`, where the file has them.

    Raises:
        InputError: naming the line, for a cell that is wrong or could be read in two ways.
    """
    table = _open(path)
    forward, backward = (
        np.column_stack([table.numbers(name) for name in _columns(direction, _components(table))])
        for direction in ("forward", "backward")
    )
    schedule = Schedule(_cycles(table), forward, backward, _skip(table), _sequence(table), _order_step(table))
    if with_values and _is_filled(table, "value"):
        values = _measured_numbers(table, "value", schedule.skip)
        return replace(schedule, values=values, value_errors=_value_errors(table, schedule.skip))
    return schedule


def holds_values(path: str | PathLike[str]) -> bool:
    """Return whether a schedule has a column `value` that is not empty, and so needs no FIDs."""
    return _is_filled(read_table(path, ["cycles", "value"], may_lack=True), "value")


def scheduled_kernels(path: str | PathLike[str]) -> list[tuple[int, int]]:
    """Return the components and N of each kernel that a schedule measures, without reading its angles."""
    table = _open(path)
    return [(_components(table), cycles) for cycles in sorted(set(_cycles(table).tolist()) - {0})]


def write_schedule(path: str | PathLike[str], schedule: Schedule) -> None:
    """Write a schedule as a CSV file, from which `read_schedule` restores it exactly."""
    columns = {"cycles": schedule.cycles.tolist()}
    for direction, angles in (("forward", schedule.forward_deg), ("backward", schedule.backward_deg)):
        for name, values in zip(_columns(direction, schedule.components), angles.T, strict=True):
            # Adding zero turns -0 into 0.
            columns[name] = [np.format_float_positional(value, trim="-") for value in values + 0.0]
    for name, numbers in (("value", schedule.values), ("value_error", schedule.value_errors)):
        if numbers is not None:
            columns[name] = numbers.tolist()
    if schedule.order_step == ORDER_STEPS["all"]:
        columns["orders"] = ["all"] * len(schedule)
    if schedule.skip.any():
        columns["skip"] = np.where(schedule.skip, "x", "").tolist()
    if schedule.sequence:
        for name, value in vars(schedule.sequence).items():
            if value is not None:
                # A spreadsheet would take bare signs for a formula.
                cell = f"({value})" if name == "pattern" else np.format_float_positional(value, trim="-")
                columns[name] = [cell] * len(schedule)
    write_table(path, columns)


def _open(path: str | PathLike[str]) -> Table:
    """Read a schedule's table, whose header is found by the three columns that every schedule has."""
    return read_table(path, ["cycles", "forward1_deg", "backward1_deg"])


def _columns(direction: str, components: int) -> list[str]:
    """Return the names of one direction's columns of angles, such as `forward1_deg`."""
    return [f"{direction}{number}_deg" for number in range(1, components + 1)]


def _components(table: Table) -> int:
    """Return the number of components, from the highest number among the columns of angles."""
    # A misspelt second angle must not pass as a column of notes, and leave a schedule of one component.
    matches = (re.match(r"(?:forward|backward)(\d+)", name_key(name)) for name in table.names)
    components = max(int(match[1]) for match in matches if match)
    if components > 2:
        raise InputError(f"{table.path}: angles for {components} components; kernels are fitted for 1 or 2")
    return components


def _cycles(table: Table) -> np.ndarray:
    """Read the column `cycles`, and refuse any N that is negative, fractional or too large."""
    cycles = table.numbers("cycles")
    for row in np.flatnonzero((cycles < 0) | (cycles > MOST_CYCLES) | (cycles != np.round(cycles))).tolist():
        table.refuse(row, f"cycles must be a whole number from 0 to {MOST_CYCLES:,}, not {cycles[row]:g}")
    return cycles.astype(int)


def _skip(table: Table) -> np.ndarray:
    """Return True for each row that a column `skip` or `skipped` marks, and refuse an unclear mark."""
    skip = np.zeros(len(table), bool)
    for name in ("skip", "skipped"):
        for row, text in enumerate(table.texts(name) if name in table else []):
            if _SKIPPED.fullmatch(text):
                skip[row] = True
            elif not _KEPT.fullmatch(text):
                table.refuse(
                    row, f"{text!r} in column {name} is unclear; write x to drop the row, or nothing"
                )
    return skip


def _is_filled(table: Table, name: str) -> bool:
    """Return whether the table has this column, with anything in it."""
    return name in table and any(table.texts(name))


def _measured_numbers(table: Table, name: str, skip: np.ndarray) -> np.ndarray:
    """Read a column in which only a skipped row may lack its number. It then gets 0."""
    numbers = np.zeros(len(table))
    for row, text in enumerate(table.texts(name)):
        try:
            numbers[row] = table.number(text)
        except ValueError as error:
            if not skip[row]:
                cause = f"{text!r} in column {name} {error}" if text else f"column {name} is empty"
                table.refuse(row, f"{cause}; to leave the row out, mark it with x in a column skip")
    return numbers


def _value_errors(table: Table, skip: np.ndarray) -> np.ndarray | None:
    """Read the standard errors in the column `value_error`, or return None if it states none.

    No measurement is free of error, so a column of zeros is a placeholder and counts as empty. The fit then
    estimates the noise from the rows.
    """
    if not _is_filled(table, "value_error"):
        return None
    errors = _measured_numbers(table, "value_error", skip)
    for row in np.flatnonzero(errors < 0).tolist():
        table.refuse(row, f"value_error cannot be negative, as {errors[row]:g} is")
    return errors if errors.any() else None


def _order_step(table: Table) -> int:
    """Return the spacing of the coherence orders: 1 if the column `orders` says all, and otherwise 2."""
    if "orders" not in table:
        return ORDER_STEP
    words = {row: text.casefold() for row, text in enumerate(table.texts("orders")) if text}
    for row, word in words.items():
        if word not in ORDER_STEPS:
            table.refuse(row, f"{word!r} in column orders is unclear; write even or all")
    word = _the_same(table, "orders", words) or "even"
    if word == "all" and _components(table) > 1:
        raise InputError(f"{table.path}: orders can be 'all' only with one component, for spin counting")
    return ORDER_STEPS[word]


def _sequence(table: Table) -> RecordedSequence | None:
    """Read the pulse sequence from its optional columns, or return None if `cycle_us` is not given."""
    if (cycle_us := _recorded_number(table, "cycle_us")) is None:
        return None
    if cycle_us <= 0:
        raise InputError(f"{table.path}: cycle_us must be above 0, not {cycle_us:g}")
    pattern = None
    if "pattern" in table:
        signs = [re.sub(r"[\s()']", "", text) for text in table.texts("pattern")]
        pattern = _the_same(table, "pattern", {row: text for row, text in enumerate(signs) if text})
    pulse_us, share = (_recorded_number(table, name) for name in ("pulse_us", "dipolar_share"))
    return RecordedSequence(cycle_us, pulse_us, share, pattern)


def _recorded_number(table: Table, name: str) -> float | None:
    """Return the one number that a column repeats, or None if the column is absent or empty."""
    if name not in table:
        return None
    values = {}
    for row, text in enumerate(table.texts(name)):
        # None of these reaches thousands, so a comma is a decimal one.
        if is_number(text) and math.isfinite(value := float(text.replace(",", ".").replace("−", "-"))):
            values[row] = value
        elif text:
            table.refuse(row, f"{text!r} in column {name} is not a number")
    return _the_same(table, name, values)


def _the_same(table: Table, name: str, by_row: dict[int, Value]) -> Value | None:
    """Return the value that all filled cells of a column share, and refuse the table if they differ."""
    first = next(iter(by_row.values()), None)
    for row, value in by_row.items():
        if value != first:
            table.refuse(row, f"{name} is {value} here and {first} above; a schedule is of one sequence")
    return first
