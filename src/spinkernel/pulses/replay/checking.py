"""Hold a part's programs to its schedule."""

import configparser
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from spinkernel.errors import InputError
from spinkernel.pulses.replay.bruker_dialect import read_bruker
from spinkernel.pulses.replay.clock import check_clock
from spinkernel.pulses.replay.opencore_dialect import read_opencore
from spinkernel.pulses.replay.scans import Scan
from spinkernel.pulses.replay.spins import Spins
from spinkernel.pulses.sequence import Console, Sequence
from spinkernel.schedules.schedule_file import read_schedule

TOLERANCE = 0.005
CONSOLES = ("opencore", "bruker")
# Each way in which a console may read its program. Bruker's manual leaves open whether zd resets the phases.
READINGS: list[tuple[str, Callable[[Path], list[list[Scan]]]]] = [
    ("opencore", read_opencore),
    ("bruker", partial(read_bruker, zd_resets_phases=False)),
    ("bruker", partial(read_bruker, zd_resets_phases=True)),
]


def replay_part(folder: Path, sequence: Sequence, console: Console) -> dict[str, float]:
    """The largest difference from Eq. 11 on each console. Raises where it is above the tolerance."""
    schedule = read_schedule(folder / "schedule.csv")
    cycle_s = 12e-6 * (sequence.gap_us + sequence.pulse_us)
    spins = Spins(tau_s=schedule.cycles.max() * cycle_s, pulse_s=1e-6 * sequence.pulse_us)
    expected = np.where(schedule.is_reference, 1, spins.kernel(schedule.forward_deg, schedule.backward_deg))
    largest = dict.fromkeys(CONSOLES, 0.0)
    for name, reader in READINGS:
        try:
            largest[name] = max(
                largest[name], _largest_error(reader(folder / name), expected, spins, sequence, console)
            )
        except (ValueError, KeyError, configparser.Error) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"{folder / name} fails its replay, so do not run it: {cause}") from error
    return largest


def _largest_error(
    rows: list[list[Scan]], expected: np.ndarray, spins: Spins, sequence: Sequence, console: Console
) -> float:
    if len(rows) != len(expected):
        raise ValueError(f"it acquires {len(rows)} FIDs, and schedule.csv has {len(expected)} rows")
    for number, scans in enumerate(rows, start=1):
        if len(scans) != console.scans:
            raise ValueError(f"row {number} sums {len(scans)} scans, not {console.scans}")
    played = np.array([sum(map(spins.signal, scans)) / len(scans) for scans in rows])
    errors = np.abs(played - expected)
    if errors[worst := errors.argmax()] > TOLERANCE:
        raise ValueError(
            f"{(errors > TOLERANCE).sum()} of {len(rows)} rows differ from Eq. 11 by more than {TOLERANCE}; "
            f"row {worst + 1} plays {played[worst]:.3f} in place of {expected[worst]:.3f}"
        )
    for scan in rows[0] + rows[-1]:
        check_clock(scan, sequence)
    return float(errors.max())
