"""The paper's equations on dense matrices: slow, plain, and sharing nothing with the library."""

from functools import reduce
from itertools import combinations

import numpy as np
from scipy.linalg import expm

AXES = SPIN_X, SPIN_Y, SPIN_Z = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]]) / 2


def on_spins(operator, targets, spins):
    return reduce(np.kron, [operator if spin in targets else np.eye(2) for spin in range(spins)])


def dense_gram(couplings, tau, steps, state, X, Y, anisotropy=(-1, 1, 0)):
    """`steps` is the M of Eq. 15, or None for exact evolution."""
    spins = len(couplings)
    terms = [
        couplings[pair]
        * sum(xi * on_spins(axis, pair, spins) for xi, axis in zip(anisotropy, AXES, strict=True))
        for pair in combinations(range(spins), 2)
    ]
    if steps is None:
        evolution = expm(-1j * tau * sum(terms))
    else:
        step = reduce(np.matmul, [expm(-1j * tau / steps * term) for term in reversed(terms)])
        evolution = np.linalg.matrix_power(step, steps)
    magnetisation = sum(on_spins(SPIN_Z, [spin], spins) for spin in range(spins)).diagonal()
    start = magnetisation if state == "thermal" else np.eye(2**spins)[0]

    def feature(sample):
        unitary = np.eye(2**spins)
        for angle in sample:
            turn = np.exp(-1j * angle * magnetisation)
            unitary = (turn[:, None] * evolution * turn.conj()) @ unitary
        return ((unitary * start) @ unitary.conj().T).ravel() / np.linalg.norm(start)

    return (np.array([feature(x) for x in X]).conj() @ np.array([feature(y) for y in Y]).T).real


def uncoupled_clusters(clusters, seed=0):
    """One system of clusters that do not interact. Their spins interleave, each cluster keeping its order."""
    owners = np.random.default_rng(seed).permutation(
        np.repeat(range(len(clusters)), list(map(len, clusters)))
    )
    couplings = np.zeros((len(owners), len(owners)))
    for number, cluster in enumerate(clusters):
        couplings[np.ix_(owners == number, owners == number)] = cluster
    return couplings


def clusters_gram(clusters, tau, steps, state, X, Y, anisotropy=(-1, 1, 0)):
    grams = [dense_gram(cluster, tau, steps, state, X, Y, anisotropy) for cluster in clusters]
    return np.prod(grams, 0) if state == "pure" else np.average(grams, 0, list(map(len, clusters)))
