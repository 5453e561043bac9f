"""Check a part's programs against its schedule and the config, and the order of the schedule's rows."""

import cmath
import configparser
import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from spinkernel.errors import InputError
from spinkernel.pulses.replay.bruker_dialect import read_bruker
from spinkernel.pulses.replay.opencore_dialect import read_opencore
from spinkernel.pulses.replay.scans import Burst, Scan, Segment, Train, repetitions, segments_of, shape_of
from spinkernel.pulses.replay.spins import Spins
from spinkernel.pulses.sequence import Console, Sequence
from spinkernel.schedules.schedule import Schedule

TOLERANCE = 0.005
"""The largest difference between a replayed value and Eq. 11 that passes."""
CONSOLES = ("opencore", "bruker")
# Each way in which a console may read its program. Bruker's manual leaves open whether zd resets the phases.
READINGS: list[tuple[str, Callable[[Path], list[list[Scan]]]]] = [
    ("opencore", read_opencore),
    ("bruker", partial(read_bruker, zd_resets_phases=False)),
    ("bruker", partial(read_bruker, zd_resets_phases=True)),
]
# Of the rows that an even spread would put into 45° of an angle, the first rows may lack half, and this
# many more. That allows for small parts, whose few points cannot be spread along every angle at once.
SLACK_ROWS = 3
# The tolerance on times, which leaves room for the 19 ns that an Opencore loop takes.
SLACK_US = 0.02


def replay_part(folder: Path, schedule: Schedule, sequence: Sequence, console: Console) -> dict[str, float]:
    """Replay both consoles' programs in a part's folder.

    Returns:
        For each console, the largest difference of a row's replayed value from Eq. 11.

    Raises:
        InputError: if any check fails. The message names the file or the console, and the fault.
    """
    replay, largest = _Replay(schedule, sequence, console), dict.fromkeys(CONSOLES, 0.0)
    checked, passed = "schedule.csv", None
    try:
        check_order(schedule)
        for checked, reader in READINGS:
            # Rows that passed under one reading need no second playing.
            if (rows := reader(folder / checked)) != passed:
                error, passed = replay.largest_error(rows), rows
            largest[checked] = max(largest[checked], error)
    except (ValueError, KeyError, configparser.Error) as fault:
        cause = f"{fault} is missing" if isinstance(fault, KeyError) else fault
        raise InputError(f"{folder / checked} fails its replay, so do not run it: {cause}") from fault
    return largest


def check_order(schedule: Schedule) -> None:
    """Raise `ValueError` unless a run would cover all angles evenly wherever it was stopped.

    The 180° period of each difference of angles is divided into four bins. For every n, the first n rows must
    put at least half of their even share into each bin, less `SLACK_ROWS`. That share is the mean of the bin
    and its mirror image, over all rows.
    """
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
    lengths = np.arange(1, len(rows) + 1)
    for name, degrees in angles.items():
        for low in (-90, -45, 0, 45):
            within, mirrored = ((sign * degrees - low) % 180 <= 45 for sign in (1, -1))
            found = np.cumsum(within)
            even = lengths * (within.sum() + mirrored.sum()) / (2 * max(1, len(rows)))
            if len(short := np.flatnonzero(found < even / 2 - SLACK_ROWS)):
                raise ValueError(
                    f"only {found[short[0]]} of its first {short[0] + 1} points have {name} "
                    f"from {low}° to {low + 45}°, so a stopped run would miss those angles"
                )


class _Replay:
    """The checks of one part, which apply to the rows that either console plays.

    `expected` is the ideal value of each row, and `height` the signal of a reference row.
    """

    def __init__(self, schedule: Schedule, sequence: Sequence, console: Console) -> None:
        """Set up the simulated spins, and compute what a correct program would give on them."""
        self.schedule, self.sequence, self.console = schedule, sequence, console
        pulse_s = 1e-6 * sequence.pulse_us
        tau_s = 1e-6 * schedule.cycles.max() * cycle_us(sequence)
        self.spins = Spins(tau_s=tau_s, pulse_s=pulse_s, dipolar_share=sequence.dipolar_share)
        kernel = self.spins.kernel(schedule.forward_deg, schedule.backward_deg)
        self.expected = np.where(schedule.is_reference, 1, kernel)
        # The spins lose a little between the two pulses that set the sign, and the same in every row.
        opening = (Segment(pulse_s, 0), Segment(1e-6 * sequence.gap_us))
        turned_back, inverted = (
            self.spins.z_fraction((Train(shape_of((*opening, Segment(pulse_s, p)))),)) for p in (180, 0)
        )
        self.height = (turned_back - inverted) / 2
        long_us = long_gap_us(sequence)
        # A delay that is longer than this is a z-filter or the recovery delay, and no gap within a cycle.
        self.longest_gap_s = 1e-6 * min(1.5 * long_us, (long_us + sequence.z_filter_us) / 2)

    def largest_error(self, rows: list[list[Scan]]) -> float:
        """Check the scans of every row, and return the largest difference from Eq. 11.

        Raises `ValueError` for a fault. The timing is checked in the first and the last row.
        """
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
                check_timing(bursts, self.sequence)
        return float(errors.max())

    def _row(self, number: int, scans: list[Scan]) -> complex:
        """Return the first point of a row's FID in units of k, and check its scans and its phase cycle."""
        if len(scans) != self.console.scans:
            raise ValueError(f"row {number} sums {len(scans)} scans, not {self.console.scans}")
        signal = background = 0j
        for index, scan in enumerate(scans):
            *dummies, bursts = repetitions(scan, self.longest_gap_s)
            self._check_dummies(dummies, number, is_first_scan=(number, index) == (1, 0))
            receiver = cmath.exp(-1j * math.radians(scan.receiver_deg))
            signal += receiver * self.spins.signal(bursts)
            # What T₁ restores in the z-filter meets the read pulse alone. Ring-down has the same phase.
            background += receiver * self.spins.signal(bursts[-1:])
            if index % 2 and abs(background) > TOLERANCE:
                raise ValueError(
                    f"scans {index} and {index + 1} of row {number} do not cancel T₁ recovery and ring-down"
                )
        return signal / (len(scans) * self.height)

    def _check_dummies(self, dummies: list[list[Burst]], row: int, *, is_first_scan: bool) -> None:
        """Check that dummy scans precede only the part's first scan, and have the pulses of a full scan."""
        if len(dummies) != (wanted := self.console.dummy_scans if is_first_scan else 0):
            raise ValueError(f"row {row} has {len(dummies)} dummy scans, not {wanted}")
        for bursts in dummies:
            cycles = 2 * self.schedule.components * self.schedule.cycles.max()
            # A scan has three bursts of pulses: the two that set the sign, the cycles, and the read pulse.
            if [burst.pulses for burst in bursts] != [2, cycles * len(self.sequence.pattern), 1]:
                raise ValueError("its dummy scans do not have the pulses of the others")


def cycle_us(sequence: Sequence) -> float:
    """Return the length of a forward cycle, in which each pair of pulses takes 3 (Δ + P).

    This and `long_gap_us` are derived apart from `Sequence`'s own formulas, which they check.
    """
    return len(sequence.pattern) / 2 * 3 * (sequence.gap_us + sequence.pulse_us)


def long_gap_us(sequence: Sequence) -> float:
    """Return the long gap Δ′ = 2 (1 − p) (Δ + P) − P, where p is the dipolar share."""
    return (1 - sequence.dipolar_share) * 2 * (sequence.gap_us + sequence.pulse_us) - sequence.pulse_us


def check_timing(bursts: list[Burst], sequence: Sequence) -> None:
    """Raise `ValueError` unless a scan's waits, gaps and order of X and X̄ are those of the config.

    Faults in these spoil a real experiment, but barely show on spins that never relax, under ideal pulses.
    """
    if (recovery_s := bursts[0].wait_s) < sequence.recovery_s - 1e-6 * SLACK_US:
        raise ValueError(f"its recovery delay is {recovery_s:.3g} s, not {sequence.recovery_s} s")
    for burst in bursts[1:]:
        if (filter_us := 1e6 * burst.wait_s) < sequence.z_filter_us - long_gap_us(sequence) / 2:
            raise ValueError(f"a z-filter is {filter_us:.0f} µs, not {sequence.z_filter_us} µs")
    for burst in bursts[1:-1]:
        _check_cycles(burst, sequence)


def _check_cycles(burst: Burst, sequence: Sequence) -> None:
    """Check the gap after each pulse of the forward and backward cycles, and each cycle's signs."""
    now_us, starts_us, phases_deg = 0.0, [], []
    for seconds, phase_deg in segments_of(burst.trains):
        if phase_deg is not None:
            starts_us.append(now_us)
            phases_deg.append(phase_deg)
        now_us += 1e6 * seconds
    pattern, long = sequence.pattern, long_gap_us(sequence)
    pair_us = 2 * cycle_us(sequence) / len(pattern)
    # The backward cycle is 1 − 2p times as long as the forward one, with the same long gaps.
    forward, backward = (
        scale * pair_us - long - 2 * sequence.pulse_us for scale in (1, 1 - 2 * sequence.dipolar_share)
    )
    # Long and short gaps alternate, and each direction has half of the pulses. The short gap between the two
    # directions is half of each one's.
    inner_gaps = burst.pulses // 4 - 1
    shorts = [forward] * inner_gaps + [(forward + backward) / 2] + [backward] * inner_gaps
    wanted = [long] + [gap for short in shorts for gap in (short, long)]
    for number, ((start, following), wanted_us) in enumerate(
        zip(pairwise(starts_us), wanted, strict=False), 1
    ):
        if abs((gap_us := following - start - sequence.pulse_us) - wanted_us) > SLACK_US:
            raise ValueError(f"pulse {number} is followed by a gap of {gap_us:g} µs, not {wanted_us:g} µs")
    for first in range(0, burst.pulses, len(pattern)):
        cycle = phases_deg[first : first + len(pattern)]
        if [phase == cycle[0] for phase in cycle] != [sign == pattern[0] for sign in pattern]:
            raise ValueError(f"a cycle has the phases {cycle}, which do not follow the pattern {pattern}")
