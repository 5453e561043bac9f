"""The propagator V = exp(−iH(0)τ) and its inverse, on any engine."""

from collections import Counter
from itertools import product
from typing import Protocol

import numpy as np

from spinkernel.engines.effort import FLOPS, SECONDS_PER_CALL, coupling_rms, evolution_seconds, step_count
from spinkernel.engines.sectors import real_rows, reverse_spin_order, zeros
from spinkernel.hamiltonian import DOUBLE_QUANTUM, Anisotropy
from spinkernel.progress import with_progress

# The native engine needs this many spins. Smaller systems are padded with uncoupled ones.
_FEWEST_SPINS = 7
# The largest dimension at which V is built as a dense matrix, which is that of 12 spins.
_LARGEST_MATRIX = 2048


class Stepper(Protocol):
    """The interface of an engine. It is built for one time step of one Hamiltonian."""

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None:
        """Evolve the rows of `states`, which have this parity, in place by this many steps."""


class Propagator:
    """Applies V = exp(−iH(0)τ), or its inverse, to the rows of an array in place.

    The arguments are those of `SpinKernel`, and `spinkernel.engines.sectors` describes the rows. They may be
    of the type `dtype` or complex, in double or single precision. For few spins and many vectors, V is built
    once as a dense matrix.

    Attributes:
        spins: the number of spins, n.
        length: the length of a row, 2ⁿ⁻¹.
        dtype: float under Eq. 14, whose evolution is real, and otherwise complex.
    """

    def __init__(
        self,
        couplings: np.ndarray,
        tau: float,
        step: float | None,
        engine: str = "native",
        anisotropy: Anisotropy = DOUBLE_QUANTUM,
    ) -> None:
        """Divide τ into steps. The engine and the dense matrix are built only when they are first used."""
        self.spins = len(couplings)
        self.length = 1 << self.spins - 1
        self.dtype = float if anisotropy.is_double_quantum else complex
        rms = coupling_rms(couplings, anisotropy)
        self._steps = step_count(self.spins, tau, step, rms)
        self._seconds = evolution_seconds(self.spins, tau, step, engine, rms)
        # Half of each coupling times the length of a step, which is what the engines take.
        self._angles = couplings * tau / (2 * max(self._steps, 1))
        self._exact, self._engine, self._anisotropy = step is None, engine, anisotropy
        # The engine for each direction of time, the dense V for each parity and type, and the number of
        # vectors of each parity that have been evolved.
        self._steppers: dict[bool, Stepper] = {}
        self._matrices: dict[tuple[int, np.dtype], np.ndarray] = {}
        self._evolved = Counter[int]()

    def forward(self, states: np.ndarray, parity: int) -> None:
        """Replace each row ψ, whose number of flips has this parity, by V ψ."""
        self._evolve(states, parity, backward=False)

    def backward(self, states: np.ndarray, parity: int) -> None:
        """Replace each row ψ by V† ψ."""
        self._evolve(states, parity, backward=True)

    def reset_vector_count(self, expected: int = 0) -> None:
        """Forget how many vectors have been evolved, which decides when the dense matrix takes over.

        Equal calls that each follow a reset use the same method, and so round alike. `expected` announces how
        many real vectors of even parity will follow. If they justify the matrix, it is used from the first
        one.
        """
        self._evolved.clear()
        if expected >= self.length:
            self._evolved[0] = expected

    def _evolve(self, states: np.ndarray, parity: int, *, backward: bool) -> None:
        """Apply V or V†, as a dense matrix or on the engine.

        A real V acts on the real and imaginary parts separately, so complex rows are split where that helps.
        """
        by_matrix = self._matrix_is_faster(states, parity)
        as_real_rows = by_matrix or (self._engine == "native" and states.dtype != np.complex64)
        rows = (
            real_rows(states) if as_real_rows and self.dtype is float and np.iscomplexobj(states) else states
        )
        if by_matrix:
            matrix = self._matrix(parity, rows.dtype)
            rows = rows @ (matrix.conj().T if backward else matrix)
        elif backward and not self._exact:
            # The gates in reverse order are the gates in order for spins numbered from the other end.
            reverse_spin_order(rows, parity)
            self._advance(rows, parity, backward=True)
            reverse_spin_order(rows, parity)
        else:
            self._advance(rows, parity, backward=backward)
        if len(rows) > len(states):
            states.real, states.imag = rows[::2], rows[1::2]
        elif rows is not states:
            states[:] = rows

    def _matrix_is_faster(self, states: np.ndarray, parity: int) -> bool:
        """Count these vectors, and decide whether to multiply them by the dense matrix.

        Building V costs one evolution for each of its rows. So it is built only once that many vectors have
        been evolved, and only if a product with it is quicker than an evolution.
        """
        self._evolved[parity] += len(states) * (2 if np.iscomplexobj(states) else 1)
        seconds = 2 * self.length**2 / FLOPS
        if states.real.dtype == np.float32:
            # Single precision rounds visibly, so the method must not depend on what came before.
            return self.length <= _LARGEST_MATRIX and seconds < self._seconds
        return self.length <= min(self._evolved[parity], _LARGEST_MATRIX) and seconds < self._seconds

    def _matrix(self, parity: int, dtype: np.dtype) -> np.ndarray:
        """Return the transpose of V for this parity, built by evolving each basis vector."""
        if (parity, dtype) not in self._matrices:
            matrix = zeros(self.length, self.length, self.dtype)
            np.fill_diagonal(matrix, 1)
            self._advance(matrix, parity, backward=False)
            self._matrices[parity, dtype] = matrix.astype(dtype, copy=False)
        return self._matrices[parity, dtype]

    def _advance(self, states: np.ndarray, parity: int, *, backward: bool) -> None:
        """Evolve on the engine, in calls of a few seconds each, so that a progress bar can follow."""
        if self._steps == 0:
            return
        if states.dtype == np.float32:
            # The engines take two real rows of single precision as the parts of one complex row.
            pairs, whole_pairs = zeros(-(-len(states) // 2), self.length, np.complex64), len(states) // 2
            pairs.real, pairs.imag[:whole_pairs] = states[::2], states[1::2]
            self._advance(pairs, parity, backward=backward)
            states[::2], states[1::2] = pairs.real, pairs.imag[:whole_pairs]
            return
        stepper = self._stepper(backward)
        padded = states
        if self.spins < _FEWEST_SPINS:
            padded = zeros(len(states), 1 << _FEWEST_SPINS - 1, states.dtype)
            padded[:, : self.length] = states
        vectors_per_call = SECONDS_PER_CALL / self._seconds
        rows, steps = max(1, int(vectors_per_call)), max(1, int(min(vectors_per_call, 1) * self._steps))
        calls = list(product(range(0, len(states), rows), range(0, self._steps, steps)))
        for row, done in with_progress(calls, "evolving"):
            stepper.advance(padded[row : row + rows], parity, min(steps, self._steps - done))
        if padded is not states:
            states[:] = padded[:, : self.length]

    def _stepper(self, backward: bool) -> Stepper:
        """Return the engine for one direction of time, which is built on first use."""
        if backward not in self._steppers:
            angles = -self._angles if backward else self._angles
            if backward and not self._exact:
                angles = angles[::-1, ::-1]
            angles = np.pad(angles, (0, max(0, _FEWEST_SPINS - self.spins)))
            self._steppers[backward] = _make_stepper(angles, self._anisotropy, self._engine, self._exact)
        return self._steppers[backward]


def _make_stepper(angles: np.ndarray, anisotropy: Anisotropy, engine: str, exact: bool) -> Stepper:
    """Choose the engine. `angles[i, j]` is half the coupling of spins i and j, times the step's length."""
    # Each import costs more than a small job does.
    if engine == "qulacs":
        from spinkernel.engines.qulacs import QulacsTrotter

        return QulacsTrotter(angles, anisotropy)
    if not anisotropy.is_double_quantum:
        from spinkernel.engines.native.anisotropic import NativeAnisotropic

        return NativeAnisotropic(angles, anisotropy)
    if exact:
        from spinkernel.engines.native.chebyshev import NativeExact

        return NativeExact(angles * anisotropy.y)
    from spinkernel.engines.native.trotter import NativeTrotter

    return NativeTrotter(angles * anisotropy.y)
