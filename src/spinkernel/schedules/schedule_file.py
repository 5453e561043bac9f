"""schedule.csv: the columns cycles, forward1_deg, … and backward1_deg, …"""

import re
from os import PathLike

import numpy as np

from spinkernel.errors import InputError
from spinkernel.files.spreadsheet import read_table, write_table
from spinkernel.files.table import Table, name_key
from spinkernel.schedules.schedule import Schedule

MOST_CYCLES = 100_000


def read_schedule(path: str | PathLike[str]) -> Schedule:
    table = _open(path)
    forward, backward = (
        np.column_stack([table.numbers(name) for name in _columns(direction, _components(table))])
        for direction in ("forward", "backward")
    )
    return Schedule(_cycles(table), forward, backward)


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
