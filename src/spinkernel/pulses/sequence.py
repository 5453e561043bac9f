"""The one description of the sequence, from which both consoles' programs and Fig. S1 are made."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from spinkernel.config.spectrometer import BrukerSettings, OpencoreSettings
from spinkernel.hamiltonian import Anisotropy, with_dipolar_share
from spinkernel.schedules.schedule import RecordedSequence, Schedule

Direction = Literal["forward", "backward"]
DIRECTIONS: tuple[Direction, ...] = ("forward", "backward")

# The phase cycle, in quarter turns. A scan opens with X and then a sign pulse, which turns the magnetisation
# back (X̄) or on to −z (X). The receiver follows that sign, so each pair of scans cancels all that did not
# start as magnetisation: what T₁ restores on the way, the read pulse's ring-down, and the receiver's offset.
# Four scans also cancel transverse magnetisation that outlives the z-filter, and eight the quadrature image.
SIGN_PHASES = (2, 0, 2, 0, 2, 0, 2, 0)
READ_PHASES = (0, 0, 2, 2, 1, 1, 3, 3)
RECEIVER_PHASES = (0, 2, 2, 0, 1, 3, 3, 1)
# The two pulses that set the sign, and the read pulse.
PULSES_BESIDE_CYCLES = 3

# Before each row, Opencore sends the program's changed lines over a serial link of 38,400 baud.
_CHARACTERS_PER_SECOND = 38_400 / 10
_CHARACTERS_PER_LINE = 37
# What a row takes in which no phase changes.
_LEAST_CHARACTERS = 456
# A pulse and the gap before it both carry its phase, in the scan and again in the dummy scan.
_LINES_PER_PULSE = 4


class Step(NamedTuple):
    """One gap of a cycle, and the 90° pulse that follows it."""

    gap: Literal["half", "short", "long"]
    inverted: bool
    """X̄ in place of X."""


class Block(NamedTuple):
    """The N cycles that are played at the phase of one input component, counted from 1."""

    direction: Direction
    component: int

    @property
    def shift_deg(self) -> int:
        """The extra phase of the block: 90° backward, which reverses the sign of Eq. 14."""
        return 90 if self.direction == "backward" else 0


def blocks(components: int) -> list[Block]:
    """List the blocks of U(x) and then of U†(x′), in which the last component is undone first."""
    numbers = range(1, components + 1)
    return [Block("forward", n) for n in numbers] + [Block("backward", n) for n in reversed(numbers)]


@dataclass(frozen=True)
class Sequence:
    """The timing of a scan. The fields are keys of the config's `spectrometer`.

    A scan is the recovery delay, two pulses that set the sign, a z-filter, the blocks, a z-filter and a read
    pulse.
    """

    pulse_us: float
    gap_us: float
    pattern: str
    dipolar_share: float
    z_filter_us: float
    recovery_s: float

    @property
    def steps(self) -> list[Step]:
        """The steps of one cycle, without the half gap that ends it."""
        return [
            Step("half" if index == 0 else "long" if index % 2 else "short", sign == "-")
            for index, sign in enumerate(self.pattern)
        ]

    def gaps_us(self, direction: Direction) -> dict[str, float]:
        """Return the half, short and long gap of a cycle in µs, allowing for the pulses' length P.

        With Δ′ = 2Δ + P, the dipolar coupling averages to Eq. 14. In the short gaps it acts unchanged, so
        time moved there from the long ones mixes it in. A phase shift of 90° does not reverse that share, so
        the backward cycle has its short gaps shortened, by twice as much.
        """
        # To 0.1 ns, so that a share such as 1/30 can be typed.
        moved = round(2 * self.dipolar_share * (self.gap_us + self.pulse_us), 4)
        short = self.gap_us + moved if direction == "forward" else self.gap_us - 2 * moved
        gaps = {"half": short / 2, "short": short, "long": 2 * self.gap_us + self.pulse_us - moved}
        return {name: round(length, 9) for name, length in gaps.items()}

    @property
    def cycle_us(self) -> float:
        """The length of a forward cycle, whatever the dipolar share."""
        # A pair of pulses takes Δ + Δ′ + 2P = 3 (Δ + P).
        return round(1.5 * len(self.pattern) * (self.gap_us + self.pulse_us), 9)

    @property
    def backward_cycle_us(self) -> float:
        """The length of a backward cycle, which a dipolar share shortens."""
        return round((1 - 2 * self.dipolar_share) * self.cycle_us, 9)

    @property
    def anisotropy(self) -> Anisotropy:
        """The anisotropy of the forward cycle's average Hamiltonian."""
        return with_dipolar_share(self.dipolar_share)

    @property
    def recorded(self) -> RecordedSequence:
        """The description of the sequence that goes into a schedule."""
        return RecordedSequence(self.cycle_us, self.pulse_us, self.dipolar_share, self.pattern)

    def train_us(self, forward_cycles: int) -> float:
        """Return the length in µs of this many forward cycles and as many backward ones."""
        return forward_cycles * (self.cycle_us + self.backward_cycle_us)


@dataclass(frozen=True)
class Console:
    """The settings that a program needs beside the sequence: keys of the config's `spectrometer`."""

    frequency_mhz: float
    scans: int
    dummy_scans: int
    dead_time_us: float
    dwell_us: float
    points: int
    opencore: OpencoreSettings
    bruker: BrukerSettings


def scan_seconds(sequence: Sequence, console: Console, forward_cycles: int) -> float:
    """Return the length of a scan, with its recovery delay, that has this many forward cycles in all."""
    around_us = PULSES_BESIDE_CYCLES * sequence.pulse_us + sequence.gap_us + 2 * sequence.z_filter_us
    reading_us = console.dead_time_us + console.points * console.dwell_us
    return sequence.recovery_s + 1e-6 * (sequence.train_us(forward_cycles) + around_us + reading_us)


def loading_seconds(schedule: Schedule, sequence: Sequence) -> np.ndarray:
    """Estimate for each row the time that Opencore takes to load it, from the blocks whose phase changes.

    This is the transfer alone, and so a lower bound: the console also compiles the row and saves the last.
    """
    angles = np.hstack([schedule.forward_deg, schedule.backward_deg])
    changed_blocks = np.count_nonzero(np.diff(angles, axis=0, prepend=0), axis=1)
    lines = _LINES_PER_PULSE * len(sequence.pattern) * changed_blocks
    return (_LEAST_CHARACTERS + _CHARACTERS_PER_LINE * lines) / _CHARACTERS_PER_SECOND


def part_hours(schedule: Schedule, sequence: Sequence, console: Console) -> float:
    """Return the hours that a part takes on Opencore: its scans, its dummy scans, and loading its rows.

    A Bruker console loads the whole part at once, so it is quicker by the `loading_seconds`.
    """
    scans = [scan_seconds(sequence, console, schedule.components * n) for n in schedule.cycles.tolist()]
    playing = console.scans * sum(scans) + console.dummy_scans * max(scans)
    return (playing + float(loading_seconds(schedule, sequence).sum())) / 3600
