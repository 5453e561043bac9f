"""Trotter steps on Qulacs, the paper's simulator, on the full complex state."""

from itertools import combinations

import numpy as np
from qulacs import QuantumCircuit, QuantumState
from qulacs.gate import DenseMatrix

from spinkernel.hamiltonian import Anisotropy


class QulacsTrotter:
    """Trotter steps (Eq. 15) as a circuit with a gate for each pair, in the order (0, 1), (0, 2), …

    `angles[i, j]` is half the coupling of spins i and j, times the step's length.
    """

    def __init__(self, angles: np.ndarray, anisotropy: Anisotropy) -> None:
        self._spins, self._real = len(angles), anisotropy.is_double_quantum
        self._circuit = QuantumCircuit(self._spins)
        for pair in combinations(range(self._spins), 2):
            _add_gate(self._circuit, pair, angles[pair], anisotropy)

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None:
        """Expand each row to all 2ⁿ amplitudes, run the circuit `steps` times, and store the result back."""
        entries = np.arange(states.shape[1])
        # The index in the full state, whose lowest bit is spin 0. That spin follows from the parity.
        entries = entries << 1 | (np.bitwise_count(entries) + parity) & 1
        # A real row holds the amplitudes of sector s divided by iˢ.
        phases = np.array([1, 1j, -1, -1j])[np.bitwise_count(entries) // 2 % 4] if self._real else 1
        full = QuantumState(self._spins)
        for state in states:
            amplitudes = np.zeros(1 << self._spins, complex)
            amplitudes[entries] = phases * state
            full.load(amplitudes)  # type: ignore[call-overload]
            for _ in range(steps):
                self._circuit.update_quantum_state(full)
            evolved = full.get_vector()[entries] / phases
            state[:] = evolved if np.iscomplexobj(state) else evolved.real


def _add_gate(circuit: QuantumCircuit, pair: tuple[int, int], angle: float, anisotropy: Anisotropy) -> None:
    """Append exp(−i angle (ξx σxσx + ξy σyσy + ξz σzσz) / 2), which mixes 00 with 11, and 01 with 10.

    Between two CNOTs each mixing is a controlled gate on one spin, which Qulacs applies faster than a 4 × 4
    matrix.
    """
    x, y, z = angle / 2 * np.array(anisotropy)
    circuit.add_CNOT_gate(*pair)
    for differ, flip, stay in ((0, x - y, z), (1, x + y, -z)):
        if flip or stay:
            cosine, sine = np.cos(flip), -1j * np.sin(flip)
            gate = DenseMatrix(pair[0], np.exp(-1j * stay) * np.array([[cosine, sine], [sine, cosine]]))
            gate.add_control_qubit(pair[1], differ)
            circuit.add_gate(gate)
    circuit.add_CNOT_gate(*pair)
