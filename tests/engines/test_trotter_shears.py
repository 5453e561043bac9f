"""Every layout of a step, with angles at which the scale factors of its shears are far from 1."""

from itertools import combinations

import numpy as np
import pytest

from spinkernel.engines.native import trotter
from spinkernel.engines.native.blocks import LARGEST_SHEAR_ANGLE
from spinkernel.engines.sectors import zeros
from spinkernel.hamiltonian import random_couplings


def rotated(state, parity, angles):
    """The plain twin: one rotation after another, on the amplitudes of all spins."""
    entries = np.arange(len(state))
    flips = entries << 1 | (np.bitwise_count(entries) + parity) & 1
    full = np.zeros(2 * len(state))
    full[flips] = state
    for first, second in combinations(range(len(angles)), 2):
        view = full.reshape(-1, 2, 1 << second - first - 1, 2, 1 << first)
        cos, sin = np.cos(angles[first, second]), np.sin(angles[first, second])
        up, down = view[:, 0, :, 0].copy(), view[:, 1, :, 1].copy()
        view[:, 0, :, 0], view[:, 1, :, 1] = cos * up - sin * down, sin * up + cos * down
    return full[flips]


@pytest.mark.parametrize("parity", [0, 1])
@pytest.mark.parametrize(
    "spins", [7, 10, *(pytest.param(n, marks=pytest.mark.slow) for n in (11, 12, 16, 17, 18))]
)
def test_shears_give_the_rotations_on_any_number_of_threads(spins, parity, monkeypatch):
    angles = LARGEST_SHEAR_ANGLE * random_couplings(spins, seed=spins)
    start = np.random.default_rng(0).normal(size=1 << spins - 1)
    results = []
    for threads in (1, 2):
        monkeypatch.setattr(trotter, "thread_count", lambda threads=threads: threads)
        state = zeros(1, len(start))
        state[0] = start
        trotter.NativeTrotter(angles).advance(state, parity, 1)
        results.append(state[0])
    np.testing.assert_allclose(results[0], rotated(start, parity, angles), rtol=0, atol=1e-12)
    np.testing.assert_array_equal(*results)
