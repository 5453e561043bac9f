"""Hold a part's programs to its schedule, and the schedule to what a stopped run needs."""

import cmath
import configparser
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from spinkernel.errors import InputError
from spinkernel.pulses.replay.bruker_dialect import read_bruker
from spinkernel.pulses.replay.bursts import Burst, repetitions
from spinkernel.pulses.replay.clock import check_clock, cycle_us, long_gap_us
from spinkernel.pulses.replay.opencore_dialect import read_opencore
from spinkernel.pulses.replay.scans import Scan, Segment, Train, shape_of
from spinkernel.pulses.replay.spins import Spins
from spinkernel.pulses.sequence import Console, Sequence
from spinkernel.schedules.schedule import Schedule

TOLERANCE = 0.005
CONSOLES = ("opencore", "bruker")
# Each way in which a console may read its program. Bruker's manual leaves open whether zd resets the phases.
READINGS: list[tuple[str, Callable[[Path], list[list[Scan]]]]] = [
    ("opencore", read_opencore),
    ("bruker", partial(read_bruker, zd_resets_phases=False)),
    ("bruker", partial(read_bruker, zd_resets_phases=True)),
]
# Of the rows that an even spread would put into 45° of an angle, a beginning may lack half, and this many
# more. That is for small parts, whose few points cannot be spread along every angle at once.
SLACK_ROWS = 3


def replay_part(folder: Path, schedule: Schedule, sequence: Sequence, console: Console) -> dict[str, float]:
    """The largest difference from Eq. 11 on each console. Raises InputError where any check fails."""
    replay, largest = _Replay(schedule, sequence, console), dict.fromkeys(CONSOLES, 0.0)
    culprit, passed = "schedule.csv", None
    try:
        check_order(schedule)
        for culprit, reader in READINGS:
            # Rows that passed under one reading need no second playing.
            if (rows := reader(folder / culprit)) != passed:
                error, passed = replay.largest_error(rows), rows
            largest[culprit] = max(largest[culprit], error)
    except (ValueError, KeyError, configparser.Error) as fault:
        cause = f"{fault} is missing" if isinstance(fault, KeyError) else fault
        raise InputError(f"{folder / culprit} fails its replay, so do not run it: {cause}") from fault
    return largest


def check_order(schedule: Schedule) -> None:
    """Each beginning must cover both signs, and small and large values, of every angle on which k depends."""
    rows = schedule[~schedule.is_reference & ~schedule.is_echo]
    x, y = rows.forward_deg.T, rows.backward_deg.T
    angles = {"x − x′": x[0] - y[0]}
    if schedule.components == 2:
        angles = {
            "x₁ − x₁′": x[0] - y[0],
            "x₂ − x₂′": x[1] - y[1],
            "x₁ − x₂": x[0] - x[1],
            "x₁′ − x₂′": y[0] - y[1],
        }
    beginnings = np.arange(1, len(rows) + 1)
    for name, degrees in angles.items():
        for low in (-90, -45, 0, 45):
            within, mirrored = ((sign * degrees - low) % 180 <= 45 for sign in (1, -1))
            found = np.cumsum(within)
            even = beginnings * (within.sum() + mirrored.sum()) / (2 * max(1, len(rows)))
            if len(short := np.flatnonzero(found < even / 2 - SLACK_ROWS)):
                raise ValueError(
                    f"only {found[short[0]]} of its first {short[0] + 1} points have {name} "
                    f"from {low}° to {low + 45}°, so a stopped run would miss those angles"
                )


class _Replay:
    """The checks of one part's rows, as any console plays them."""

    def __init__(self, schedule: Schedule, sequence: Sequence, console: Console) -> None:
        self.schedule, self.sequence, self.console = schedule, sequence, console
        pulse_s = 1e-6 * sequence.pulse_us
        tau_s = 1e-6 * schedule.cycles.max() * cycle_us(sequence)
        self.spins = Spins(tau_s=tau_s, pulse_s=pulse_s, dipolar_share=sequence.dipolar_share)
        kernel = self.spins.kernel(schedule.forward_deg, schedule.backward_deg)
        self.expected = np.where(schedule.is_reference, 1, kernel)
        # The spins lose a little between the two pulses that set the sign, and the same in every row.
        opening = (Segment(pulse_s, 0), Segment(1e-6 * sequence.gap_us))
        back, on = (self.spins.kept((Train(shape_of((*opening, Segment(pulse_s, p)))),)) for p in (180, 0))
        self.height = (back - on) / 2
        long_us = long_gap_us(sequence)
        self.longest_gap_s = 1e-6 * min(1.5 * long_us, (long_us + sequence.z_filter_us) / 2)

    def largest_error(self, rows: list[list[Scan]]) -> float:
        if len(rows) != len(self.expected):
            raise ValueError(f"it acquires {len(rows)} FIDs, and schedule.csv has {len(self.expected)} rows")
        played = np.array([self._row(number, scans) for number, scans in enumerate(rows, start=1)])
        errors = np.abs(played - self.expected)
        if errors[worst := errors.argmax()] > TOLERANCE:
            raise ValueError(
                f"{(errors > TOLERANCE).sum()} of {len(rows)} rows differ from Eq. 11 by more than "
                f"{TOLERANCE}; row {worst + 1} plays {played[worst]:.3f}, not {self.expected[worst]:.3f}"
            )
        for scan in rows[0] + rows[-1]:
            for bursts in repetitions(scan, self.longest_gap_s):
                check_clock(bursts, self.sequence)
        return float(errors.max())

    def _row(self, number: int, scans: list[Scan]) -> complex:
        """The first point of the row's FID, in units of k."""
        if len(scans) != self.console.scans:
            raise ValueError(f"row {number} sums {len(scans)} scans, not {self.console.scans}")
        signal = foreign = 0j
        for index, scan in enumerate(scans):
            *dummies, bursts = repetitions(scan, self.longest_gap_s)
            self._check_dummies(dummies, number, opens_part=(number, index) == (1, 0))
            receiver = cmath.exp(-1j * math.radians(scan.receiver_deg))
            signal += receiver * self.spins.signal(bursts)
            # What T₁ restores in the z-filter meets the read pulse alone. Ring-down has the same phase.
            foreign += receiver * self.spins.signal(bursts[-1:])
            if index % 2 and abs(foreign) > TOLERANCE:
                raise ValueError(
                    f"scans {index} and {index + 1} of row {number} do not cancel T₁ recovery and ring-down"
                )
        return signal / (len(scans) * self.height)

    def _check_dummies(self, dummies: list[list[Burst]], row: int, *, opens_part: bool) -> None:
        if len(dummies) != (wanted := self.console.dummy_scans if opens_part else 0):
            raise ValueError(f"row {row} has {len(dummies)} dummy scans, not {wanted}")
        for bursts in dummies:
            cycles = 2 * self.schedule.components * self.schedule.cycles.max()
            if [burst.pulses for burst in bursts] != [2, cycles * len(self.sequence.pattern), 1]:
                raise ValueError("its dummy scans do not have the pulses of the others")
