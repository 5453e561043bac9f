"""The schedule of an acquisition, with one row for each FID in the order acquired, and its `schedule.csv`."""

import math
import re
from dataclasses import dataclass, field
from os import PathLike
from typing import TypeVar

import numpy as np

from spinkernel.errors import InputError
from spinkernel.files.spreadsheet import read_table, write_table
from spinkernel.files.table import Table, is_number, name_key
from spinkernel.hamiltonian import PERIOD_DEG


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
    """Row i measures k(forward_deg[i], backward_deg[i]) at N = cycles[i]."""

    cycles: np.ndarray
    """Integers, (rows,)."""
    forward_deg: np.ndarray
    """(rows, components)."""
    backward_deg: np.ndarray
    skip: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    """True for each row that the user wants left out of the fit. By default there is none."""
    sequence: RecordedSequence | None = None
    """None if the schedule does not say."""

    def __post_init__(self) -> None:
        if not len(self.skip):
            object.__setattr__(self, "skip", np.zeros(len(self), bool))

    def __len__(self) -> int:
        return len(self.cycles)

    def __getitem__(self, rows: slice | np.ndarray) -> "Schedule":
        return Schedule(
            self.cycles[rows], self.forward_deg[rows], self.backward_deg[rows], self.skip[rows], self.sequence
        )

    @property
    def components(self) -> int:
        return self.forward_deg.shape[1]

    @property
    def is_reference(self) -> np.ndarray:
        """The plain FIDs, with no evolution."""
        return self.cycles == 0

    @property
    def is_echo(self) -> np.ndarray:
        """The rows that evolve forward and back at the same angles, and so measure k(x, x) = 1."""
        turns = (self.forward_deg - self.backward_deg) / PERIOD_DEG
        return (np.abs(turns - np.round(turns)) < 1e-6).all(axis=1) & ~self.is_reference


Value = TypeVar("Value")

MOST_CYCLES = 100_000
# With the words that German and French spreadsheets save for their truth values.
_SKIPPED = re.compile(r"x|×|✓|✔|y|yes|skip|true|wahr|vrai|1([.,]0*)?", re.IGNORECASE)
_KEPT = re.compile(r"|n|no|keep|false|falsch|faux|0([.,]0*)?", re.IGNORECASE)


def read_schedule(path: str | PathLike[str]) -> Schedule:
    """Raises InputError, naming the line, for a cell that is wrong or could be read in two ways."""
    table = _open(path)
    forward, backward = (
        np.column_stack([table.numbers(name) for name in _columns(direction, _components(table))])
        for direction in ("forward", "backward")
    )
    return Schedule(_cycles(table), forward, backward, _skip(table), _sequence(table))


def scheduled_kernels(path: str | PathLike[str]) -> list[tuple[int, int]]:
    """The components and cycles of each kernel that a schedule measures. Quicker than reading its angles."""
    table = _open(path)
    return [(_components(table), cycles) for cycles in sorted(set(_cycles(table).tolist()) - {0})]


def write_schedule(path: str | PathLike[str], schedule: Schedule) -> None:
    columns = {"cycles": schedule.cycles.tolist()}
    for direction, angles in (("forward", schedule.forward_deg), ("backward", schedule.backward_deg)):
        for name, values in zip(_columns(direction, schedule.components), angles.T, strict=True):
            # Adding zero turns -0 into 0.
            columns[name] = [np.format_float_positional(value, trim="-") for value in values + 0.0]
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
    return read_table(path, ["cycles", "forward1_deg", "backward1_deg"])


def _columns(direction: str, components: int) -> list[str]:
    return [f"{direction}{number}_deg" for number in range(1, components + 1)]


def _components(table: Table) -> int:
    # A misspelt second angle must not pass as a column of notes, and leave a schedule of one component.
    matches = (re.match(r"(?:forward|backward)(\d+)", name_key(name)) for name in table.names)
    components = max(int(match[1]) for match in matches if match)
    if components > 2:
        raise InputError(f"{table.path}: angles for {components} components; kernels are fitted for 1 or 2")
    return components


def _cycles(table: Table) -> np.ndarray:
    cycles = table.numbers("cycles")
    for row in np.flatnonzero((cycles < 0) | (cycles > MOST_CYCLES) | (cycles != np.round(cycles))).tolist():
        table.refuse(row, f"cycles must be a whole number from 0 to {MOST_CYCLES:,}, not {cycles[row]:g}")
    return cycles.astype(int)


def _skip(table: Table) -> np.ndarray:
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


def _sequence(table: Table) -> RecordedSequence | None:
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
    """The one value of a column's filled cells."""
    first = next(iter(by_row.values()), None)
    for row, value in by_row.items():
        if value != first:
            table.refuse(row, f"{name} is {value} here and {first} above; a schedule is of one sequence")
    return first
