"""One row per FID, in the order acquired."""

from dataclasses import dataclass

import numpy as np

from spinkernel.hamiltonian import PERIOD_DEG


@dataclass(frozen=True, eq=False)
class Schedule:
    """Row i measures k(forward_deg[i], backward_deg[i]) at N = cycles[i]."""

    cycles: np.ndarray
    """Integers, (rows,)."""
    forward_deg: np.ndarray
    """(rows, components)."""
    backward_deg: np.ndarray

    def __len__(self) -> int:
        return len(self.cycles)

    def __getitem__(self, rows: slice | np.ndarray) -> "Schedule":
        return Schedule(self.cycles[rows], self.forward_deg[rows], self.backward_deg[rows])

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
