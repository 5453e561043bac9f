"""Eq. 15 on other simulators: qsim at its best fusion size, and Qulacs with one dense gate for each pair."""

import time
from itertools import combinations

import numpy as np

FUSION_SIZES = (2, 3, 4, 5)


def best_seconds(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def step_gates(couplings, step):
    for pair in combinations(range(len(couplings)), 2):
        gate, angle = np.eye(4, dtype=complex), couplings[pair] * step / 2
        gate[0, 0] = gate[3, 3] = np.cos(angle)
        gate[0, 3] = gate[3, 0] = 1j * np.sin(angle)
        yield pair, gate


def qsim_runner(couplings, step, steps, threads, sample=(0.0,)):
    """A function from the fusion size to the state U(sample)|0⟩. Cirq's translation happens before it."""
    import cirq
    import qsimcirq

    qubits = cirq.LineQubit.range(len(couplings))
    gates = [cirq.MatrixGate(gate)(qubits[i], qubits[j]) for (i, j), gate in step_gates(couplings, step)]
    operations = []
    for turn in -np.diff(sample, append=0):
        operations += gates * steps + [cirq.rz(turn)(qubit) for qubit in qubits]
    circuit, _ = qsimcirq.QSimCircuit(cirq.Circuit(operations)).translate_cirq_to_qsim()
    simulate = qsimcirq.QSimSimulator()._sim_module.qsim_simulate_fullstate

    def run(fusion):
        options = qsimcirq.QSimOptions(
            max_fused_gate_size=fusion, cpu_threads=threads, denormals_are_zeros=True
        )
        return simulate(options.as_dict() | {"c": circuit, "s": 0}, 0).view(np.complex64)

    return run


def qulacs_seconds(couplings, step, steps):
    from qulacs import QuantumCircuit, QuantumState

    circuit, state = QuantumCircuit(len(couplings)), QuantumState(len(couplings))
    for pair, gate in step_gates(couplings, step):
        circuit.add_dense_matrix_gate(list(pair), gate)
    return best_seconds(lambda: [circuit.update_quantum_state(state) for _ in range(steps)], repeats=1)


def qiskit_kernel(couplings, step, steps, components):
    from qiskit.circuit import ParameterVector, QuantumCircuit
    from qiskit.circuit.library import XXMinusYYGate
    from qiskit_machine_learning.kernels import FidelityStatevectorKernel

    circuit = QuantumCircuit(len(couplings))
    for angle in ParameterVector("x", components):
        circuit.rz(-angle, circuit.qubits)
        for pair in list(combinations(range(len(couplings)), 2)) * steps:
            circuit.append(XXMinusYYGate(-couplings[pair] * step), pair)
        circuit.rz(angle, circuit.qubits)
    return FidelityStatevectorKernel(feature_map=circuit)
