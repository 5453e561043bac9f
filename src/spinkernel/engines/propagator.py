"""V = exp(−iH(0)τ) and its inverse, on any engine."""

from collections import Counter
from itertools import product
from typing import Protocol

import numpy as np

from spinkernel.engines.effort import FLOPS, coupling_rms, evolution_seconds, step_count
from spinkernel.engines.sectors import mirror, zeros
from spinkernel.progress import with_progress

# The native engine's smallest block of registers. Fewer spins get idle companions.
_FEWEST_SPINS = 7
_LARGEST_MATRIX = 2048
# An engine returns this often, in CPU seconds, for the progress bar and for Ctrl-C.
_SECONDS_PER_CALL = 4.0


class Stepper(Protocol):
    """All that an engine does: apply one step's rotation angles to the rows of an array, in place."""

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None: ...


class Propagator:
    """Evolves the rows of an array in place. `spinkernel.engines.sectors` describes the rows."""

    def __init__(self, couplings: np.ndarray, tau: float, step: float | None, engine: str = "native") -> None:
        self.spins = len(couplings)
        self.length = 1 << self.spins - 1
        rms = coupling_rms(couplings)
        self._steps = step_count(self.spins, tau, step, rms)
        self._seconds = evolution_seconds(self.spins, tau, step, engine, rms)
        self._angles = couplings * tau / (2 * max(self._steps, 1))
        self._exact, self._engine = step is None, engine
        self._steppers: dict[bool, Stepper] = {}
        self._matrices: dict[int, np.ndarray] = {}
        self._evolved = Counter[int]()

    def forward(self, states: np.ndarray, parity: int) -> None:
        self._evolve(states, parity, backward=False)

    def backward(self, states: np.ndarray, parity: int) -> None:
        self._evolve(states, parity, backward=True)

    def _evolve(self, states: np.ndarray, parity: int, *, backward: bool) -> None:
        self._evolved[parity] += len(states)
        if (matrix := self._matrix(parity)) is not None:
            states[:] = states @ (matrix.T if backward else matrix)
        elif backward and not self._exact:
            # The gates in reverse order are the gates in order for spins numbered from the other end.
            mirror(states, parity)
            self._advance(states, parity, backward=True)
            mirror(states, parity)
        else:
            self._advance(states, parity, backward=backward)

    def _matrix(self, parity: int) -> np.ndarray | None:
        """Vᵀ, once as many vectors have come by as it has rows, and where a product with it is quicker."""
        pays = self.length <= min(self._evolved[parity], _LARGEST_MATRIX)
        if pays and parity not in self._matrices and 2 * self.length**2 / FLOPS < self._seconds:
            matrix = zeros(self.length, self.length)
            np.fill_diagonal(matrix, 1)
            self._advance(matrix, parity, backward=False)
            self._matrices[parity] = matrix
        return self._matrices.get(parity)

    def _advance(self, states: np.ndarray, parity: int, *, backward: bool) -> None:
        if self._steps == 0:
            return
        stepper = self._stepper(backward)
        padded = states
        if self.spins < _FEWEST_SPINS:
            padded = zeros(len(states), 1 << _FEWEST_SPINS - 1)
            padded[:, : self.length] = states
        share = _SECONDS_PER_CALL / self._seconds
        rows, steps = max(1, int(share)), max(1, int(min(share, 1) * self._steps))
        calls = list(product(range(0, len(states), rows), range(0, self._steps, steps)))
        for row, done in with_progress(calls, "evolving"):
            stepper.advance(padded[row : row + rows], parity, min(steps, self._steps - done))
        if padded is not states:
            states[:] = padded[:, : self.length]

    def _stepper(self, backward: bool) -> Stepper:
        if backward not in self._steppers:
            angles = -self._angles if backward else self._angles
            if backward and not self._exact:
                angles = angles[::-1, ::-1]
            angles = np.pad(angles, (0, max(0, _FEWEST_SPINS - self.spins)))
            self._steppers[backward] = _make_stepper(angles, self._engine, self._exact)
        return self._steppers[backward]


def _make_stepper(angles: np.ndarray, engine: str, exact: bool) -> Stepper:
    # Each import costs more than a small job does.
    if engine == "qulacs":
        from spinkernel.engines.qulacs import QulacsTrotter

        return QulacsTrotter(angles)
    if exact:
        from spinkernel.engines.native.chebyshev import NativeExact

        return NativeExact(angles)
    from spinkernel.engines.native.trotter import NativeTrotter

    return NativeTrotter(angles)
