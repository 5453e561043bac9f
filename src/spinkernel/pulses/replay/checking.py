"""Hold a part's programs to its schedule."""

import configparser
from pathlib import Path
from typing import Any

import numpy as np

from spinkernel.errors import InputError
from spinkernel.pulses.replay.bruker_dialect import read_bruker
from spinkernel.pulses.replay.clock import check_clock
from spinkernel.pulses.replay.opencore_dialect import read_opencore
from spinkernel.pulses.replay.scans import Scan
from spinkernel.pulses.replay.spins import Spins
from spinkernel.schedules.schedule_file import read_schedule

TOLERANCE = 0.005
READERS = {"opencore": read_opencore, "bruker": read_bruker}


def replay_part(folder: Path, settings: dict[str, Any]) -> dict[str, float]:
    """The largest difference from Eq. 11 on each console. Raises where it is above the tolerance."""
    schedule = read_schedule(folder / "schedule.csv")
    cycle_s = 12e-6 * (settings["gap_us"] + settings["pulse_us"])
    spins = Spins(tau_s=schedule.cycles.max() * cycle_s, pulse_s=1e-6 * settings["pulse_us"])
    expected = np.where(schedule.is_reference, 1, spins.kernel(schedule.forward_deg, schedule.backward_deg))
    largest = {}
    for console, reader in READERS.items():
        try:
            largest[console] = _largest_error(reader(folder / console), expected, spins, settings)
        except (ValueError, KeyError, configparser.Error) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"{folder / console} fails its replay, so do not run it: {cause}") from error
    return largest


def _largest_error(
    rows: list[list[Scan]], expected: np.ndarray, spins: Spins, settings: dict[str, Any]
) -> float:
    if len(rows) != len(expected):
        raise ValueError(f"it acquires {len(rows)} FIDs, and schedule.csv has {len(expected)} rows")
    for number, scans in enumerate(rows, start=1):
        if len(scans) != settings["scans"]:
            raise ValueError(f"row {number} sums {len(scans)} scans, not {settings['scans']}")
    played = np.array([sum(map(spins.signal, scans)) / len(scans) for scans in rows])
    errors = np.abs(played - expected)
    if errors[worst := errors.argmax()] > TOLERANCE:
        raise ValueError(
            f"{(errors > TOLERANCE).sum()} of {len(rows)} rows differ from Eq. 11 by more than {TOLERANCE}; "
            f"row {worst + 1} plays {played[worst]:.3f} in place of {expected[worst]:.3f}"
        )
    for scan in rows[0] + rows[-1]:
        check_clock(scan, settings)
    return float(errors.max())
