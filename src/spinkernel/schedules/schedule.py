"""One row per FID, in the order acquired."""

from dataclasses import dataclass, field

import numpy as np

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
