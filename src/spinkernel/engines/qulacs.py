"""Trotter steps on Qulacs, the paper's simulator: one dense gate per pair, on the full complex state."""

from itertools import combinations

import numpy as np
from qulacs import QuantumCircuit, QuantumState


class QulacsTrotter:
    """Applies the pairs' rotations by `angles[i, j]`, in the order (0, 1), (0, 2), …"""

    def __init__(self, angles: np.ndarray) -> None:
        self._spins = len(angles)
        self._circuit = QuantumCircuit(self._spins)
        for pair in combinations(range(self._spins), 2):
            gate = np.eye(4, dtype=complex)
            gate[0, 0] = gate[3, 3] = np.cos(angles[pair])
            gate[0, 3] = gate[3, 0] = 1j * np.sin(angles[pair])
            self._circuit.add_dense_matrix_gate(list(pair), gate)

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None:
        entries = np.arange(states.shape[1])
        entries = entries << 1 | (np.bitwise_count(entries) + parity) & 1
        phases = np.array([1, 1j, -1, -1j])[np.bitwise_count(entries) // 2 % 4]
        full = QuantumState(self._spins)
        for state in states:
            amplitudes = np.zeros(1 << self._spins, complex)
            amplitudes[entries] = phases * state
            full.load(amplitudes)  # type: ignore[call-overload]
            for _ in range(steps):
                self._circuit.update_quantum_state(full)
            state[:] = (full.get_vector()[entries] / phases).real
