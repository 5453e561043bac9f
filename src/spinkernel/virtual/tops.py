"""The classical counterpart of the thermal spin kernel, in which each spin-½ is a classical top."""

import math
from dataclasses import dataclass

import numpy as np

from spinkernel.hamiltonian import DOUBLE_QUANTUM
from spinkernel.virtual.lattice import evolve, turn_to

# The length √(S(S + 1)) gives each component the variance of a spin-½.
_LENGTH = math.sqrt(3 / 4)
# The root-mean-square angle, in radians, by which a top precesses about one axis in a time step.
_ANGLE_PER_STEP = 0.25
_ROWS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class TopsKernel:
    """The kernel of Eq. 11 under Eq. 14, for classical vectors in place of the spins.

    An input's features are the total z that each of many random initial states ends with. The kernel is the
    inner product of two inputs' features, normalised to k(x, x) = 1. Call it as k(X, Y), with
    (samples, components) angles in radians.

    Attributes:
        couplings: the symmetric matrix d.
        tau: the time for each component, in the inverse of the couplings' unit.
        states: the number of initial states, whose directions are uniform on the sphere.
        seed: fixes the initial states.
    """

    couplings: np.ndarray
    tau: float
    states: int
    seed: int = 0

    def __call__(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        """Return the Gram matrix of two (samples, components) arrays of angles in radians."""
        left = self.features(X)
        return left @ (left if Y is X else self.features(Y)).T

    def features(self, angles: np.ndarray) -> np.ndarray:
        """Return each input's final z magnetisations as (samples, states), in rows of unit length."""
        initial = np.random.default_rng(self.seed).normal(size=(3, len(self.couplings), self.states))
        initial = (_LENGTH * initial / np.linalg.norm(initial, axis=0)).astype(np.float32)
        local_field = math.sqrt(np.mean(np.sum(self.couplings**2, axis=1))) / 2
        steps = max(1, math.ceil(self.tau * local_field / _ANGLE_PER_STEP))
        totals = []
        for rows in np.array_split(angles, math.ceil(len(angles) / _ROWS_AT_ONCE)):
            spins = np.tile(initial, len(rows))
            # Eq. 11 evolves the operator Iz, so a state meets the last component first.
            for turn in np.diff(rows[:, ::-1], prepend=0).T:
                turn_to(spins, np.repeat(turn, self.states))
                evolve(spins, self.couplings[None], DOUBLE_QUANTUM, self.tau, steps)
            totals.append(spins[2].sum(axis=0, dtype=float).reshape(len(rows), self.states))
        features = np.vstack(totals)
        return features / np.linalg.norm(features, axis=1, keepdims=True)
