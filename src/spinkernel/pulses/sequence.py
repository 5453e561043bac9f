"""The one description of the sequence, from which both consoles' programs and Fig. S1 are made."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from spinkernel.config.spectrometer import BrukerSettings, OpencoreSettings


class Step(NamedTuple):
    """A gap, then a 90° pulse."""

    gap: Literal["half", "short", "long"]
    inverted: bool
    """X̄ in place of X."""


class Block(NamedTuple):
    """N cycles at the phase of one input component, counted from 1."""

    direction: Literal["forward", "backward"]
    component: int

    @property
    def shift_deg(self) -> int:
        """A quarter turn changes the sign of the Hamiltonian."""
        return 90 if self.direction == "backward" else 0


def blocks(components: int) -> list[Block]:
    """U(x), then U†(x′): the last component to act is the first to be undone."""
    numbers = range(1, components + 1)
    return [Block("forward", n) for n in numbers] + [Block("backward", n) for n in reversed(numbers)]


@dataclass(frozen=True)
class Sequence:
    """A scan: recovery, the blocks, a z-filter, and a read pulse whose phase cycles with the receiver's."""

    pulse_us: float
    gap_us: float
    pattern: str
    z_filter_us: float
    recovery_s: float

    @property
    def gaps_us(self) -> dict[str, float]:
        """With this long gap, the dipolar coupling averages to Eq. 14 however long the pulses are."""
        return {"half": self.gap_us / 2, "short": self.gap_us, "long": 2 * self.gap_us + self.pulse_us}

    @property
    def steps(self) -> list[Step]:
        """One cycle, but for the half gap that ends it."""
        return [
            Step("half" if index == 0 else "long" if index % 2 else "short", sign == "-")
            for index, sign in enumerate(self.pattern)
        ]

    @property
    def cycle_us(self) -> float:
        return sum(self.gaps_us[step.gap] + self.pulse_us for step in self.steps) + self.gaps_us["half"]


@dataclass(frozen=True)
class Console:
    """What a program needs beside the sequence. The fields are keys of the config's `spectrometer`."""

    frequency_mhz: float
    scans: int
    dead_time_us: float
    dwell_us: float
    points: int
    opencore: OpencoreSettings
    bruker: BrukerSettings


def scan_seconds(sequence: Sequence, console: Console, cycles: int) -> float:
    """The length of a scan that holds this many cycles in all its blocks."""
    reading_us = console.dead_time_us + console.points * console.dwell_us
    played_us = cycles * sequence.cycle_us + sequence.z_filter_us + sequence.pulse_us
    return sequence.recovery_s + 1e-6 * (played_us + reading_us)
