"""The one description of the sequence, from which both consoles' programs and Fig. S1 are made."""

from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple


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

    @classmethod
    def from_settings(cls, spectrometer: dict[str, Any]) -> "Sequence":
        return cls(**{field.name: spectrometer[field.name] for field in fields(cls)})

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
