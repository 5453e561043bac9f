"""The numbers that apply each Trotter gate in two multiply-adds, where a rotation takes four.

A gate rotates the amplitudes of ↑↑ and ↓↓ by θ. That is two shears, and then a stretch of ↑↑ by cos θ and of
↓↓ by 1 / cos θ. The stretch is a product of one factor for each of the two spins, and such factors pass
through later gates, whose shears they only rescale. So a step applies all its stretches at its start.
"""

import numpy as np

# Up to here a shear is no larger than 1, so it adds no more rounding than a rotation does.
LARGEST_SHEAR_ANGLE = np.pi / 4


class Stretches:
    """For a step with these angles. The gates among the first `unsheared` spins stay rotations."""

    def __init__(self, angles: np.ndarray, unsheared: int) -> None:
        logarithms = np.log(np.cos(angles[unsheared:])) / 2
        per_gate = np.zeros_like(angles)
        per_gate[unsheared:], per_gate[:, unsheared:] = logarithms, logarithms.T
        # A spin meets its partners in rising order, so this is what it holds in advance at each gate.
        in_advance = np.cumsum(per_gate[:, ::-1], axis=1)[:, ::-1]
        self._per_spin = in_advance[:, 0]
        self.ratios = np.exp(2 * (in_advance + in_advance.T))
        """By how much ↑↑ is stretched over ↓↓ when the gate of two spins comes to act."""

    def of(self, spins: np.ndarray, flipped: np.ndarray) -> np.ndarray:
        """The step's stretch from these spins. The last axis of `flipped` has 0 or 1 for each."""
        return np.exp((1 - 2.0 * flipped) @ self._per_spin[spins])

    def table(self, spins: np.ndarray) -> np.ndarray:
        """The stretch for each setting of these spins, the first running fastest."""
        return self.of(spins, np.arange(1 << len(spins))[:, None] >> np.arange(len(spins)) & 1)
