"""Classical spins under H = Σ d (ξx IxIx + ξy IyIy + ξz IzIz).

Under the yy terms alone every y is constant, so each spin turns about y at a constant rate, and likewise for
x and z. A step in time makes these exact turns for half its length, there and back over the axes.

A batch of states is a float32 array (3, molecules, states) of x, y and z. Couplings are an array
(parts, n, n) for one, two or four equal parts of n molecules each, in which `couplings[p ^ q]` joins the
parts p and q. A plain matrix d is therefore `d[None]`.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import groupby

import numpy as np

from spinkernel.hamiltonian import Anisotropy

# This many spins of a batch stay in the processor's cache through all their steps.
_SPINS_AT_ONCE = 24_000
# These sums and differences of the parts are not coupled to each other, which saves most of the arithmetic.
_PART_SIGNS = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]], np.float32)


def molecule_count(couplings: np.ndarray) -> int:
    return couplings.shape[0] * couplings.shape[1]


def turn_to(spins: np.ndarray, phases: np.ndarray) -> None:
    """Turn each state, in place, to how pulses of its phase see it."""
    _turn(spins[1], spins[0], phases.astype(np.float32))


def evolve(
    spins: np.ndarray, couplings: np.ndarray, anisotropy: Anisotropy, duration: float, steps: int
) -> None:
    """In place, to second order in the step. `duration` is in the inverse of the couplings' unit."""
    parts = len(couplings)
    signs = _PART_SIGNS[:parts, :parts]
    blocks = (signs @ couplings.reshape(parts, -1) * (duration / steps / parts)).astype(np.float32)
    blocks = blocks.reshape(couplings.shape)
    turns = [(axis, weight * signs) for axis, weight in _turns(anisotropy, steps)]
    batches = math.ceil(spins[0].size / _SPINS_AT_ONCE)
    size = math.ceil(spins.shape[2] / batches)
    for start in range(0, spins.shape[2], size):
        batch = spins[:, :, start : start + size].reshape(3, parts, -1)
        for axis, weighted_signs in turns:
            sums = (signs @ batch[axis]).reshape(*couplings.shape[:2], -1)
            _turn(batch[axis - 2], batch[axis - 1], weighted_signs @ (blocks @ sums).reshape(parts, -1))
        spins[:, :, start : start + size] = batch.reshape(*spins.shape[:2], -1)


@cache
def _turns(anisotropy: Anisotropy, steps: int) -> Sequence[tuple[int, float]]:
    """The axis of each turn, and its ξ times its share of a step. Neighbours about one axis are one turn."""
    axes = [axis for axis in range(3) if anisotropy[axis]]
    halves = groupby((axes + axes[::-1]) * steps)
    return [(axis, float(anisotropy[axis]) * len(list(alike)) / 2) for axis, alike in halves]


def _turn(first: np.ndarray, second: np.ndarray, angles: np.ndarray) -> None:
    """From the first axis towards the second, in place."""
    cos = np.cos(angles)
    sin = np.sin(angles, out=angles)
    from_first = first * sin
    first *= cos
    first -= second * sin
    second *= cos
    second += from_first
