"""The paper's simulated kernel, |⟨0|U†(x′) U(x)|0⟩|².

A rotation about z only gives each sector s a phase. So U(x)|0⟩ is a sum of *branches* V Pₛ … V Pₜ V|0⟩, which
do not depend on x, with phases that do. For one or two components that gives the Fourier series.
"""

import numpy as np

from spinkernel.engines.propagator import Propagator
from spinkernel.engines.sectors import (
    real_rows,
    rotate_about_z,
    sector_count,
    sector_numbers,
    sector_overlaps,
    sector_weights,
    split_by_sector,
    zeros,
)
from spinkernel.simulation.feature_blocks import BLOCK_BYTES

# Beyond this, combining the shared vectors costs more than the evolution that it saves.
_MOST_SHARED_VECTORS = 400
# A sector that V|0⟩ reaches this little changes k by about 2ˢ times its weight, which rounding hides.
_NEGLIGIBLE_WEIGHT = 1e-17
# The samples that are evolved together stay in the last cache.
_BATCH_BYTES = 2**23


def pure_series(propagator: Propagator, components: int) -> np.ndarray:
    """Return the coefficients of the `FourierKernel` of one or two components.

    The overlap ⟨0|U†(x′) U(x)|0⟩ is itself a Fourier series, with the coefficients ‖Pₛ V|0⟩‖² for one
    component. Those of its squared modulus are their autocorrelation.
    """
    if components == 1:
        return _autocorrelation(sector_weights(_branches(propagator, 1), 0)[0])
    return series_of_branches(second_branches(propagator, np.arange(sector_count(propagator.length))))


def second_branches(propagator: Propagator, sectors: np.ndarray) -> np.ndarray:
    """Return the branches V Pₛ V|0⟩ as rows, for the given sectors s, which must be in rising order."""
    first = _branches(propagator, 1)
    weights, numbers = sector_weights(first, 0)[0], sector_numbers(propagator.length, 0)
    highest = np.flatnonzero(weights > _NEGLIGIBLE_WEIGHT)[-1]
    branches = zeros(len(sectors), propagator.length, propagator.dtype)
    start, stop = np.searchsorted(sectors, [0, highest], "right")
    # Sector 0 is |0⟩ alone, whose evolution is known.
    branches[:start] = first[0, 0] * first
    for row in range(start, stop):
        np.copyto(branches[row], first[0], where=numbers == sectors[row])
    if stop > start:
        propagator.forward(branches[start:stop], 0)
    return branches


def series_of_branches(branches: np.ndarray) -> np.ndarray:
    """Return the coefficients of the two-component kernel, from the `second_branches` of all sectors.

    They are the autocorrelation of ⟨branch a|Pₛ|branch b⟩ over (a, b, s). Imaginary parts are the
    coefficients of sines.
    """
    return _autocorrelation(sector_overlaps(branches[:, None], 0))


def _autocorrelation(values: np.ndarray) -> np.ndarray:
    """Return Σₓ values[x + lag] conj(values[x]) for every lag along every axis, with lag 0 in the middle."""
    # With each axis padded to its number of lags, a lag along the flat array is one lag along each axis.
    padded = np.pad(values, [(0, length - 1) for length in values.shape])
    flat = padded.ravel()[: padded.size // 2 + 1]
    return np.correlate(flat, flat, "full").reshape(padded.shape)


class PureFeatures:
    """The `FeatureMap` of the pure kernel: a sample's features are its state U(x)|0⟩.

    The branches of the first components are evolved once and shared by all samples, for as many components as
    pays for this number of `samples`.
    """

    parts = 1

    def __init__(self, propagator: Propagator, components: int, samples: int) -> None:
        """Evolve the branches of the first `_depth` components, as many as pays for these samples."""
        self._propagator, self.bytes_per_sample = propagator, 16 * propagator.length
        self._sectors, self._depth = sector_count(propagator.length), 1
        vector_bytes = np.dtype(propagator.dtype).itemsize * propagator.length
        most = min(2 * samples, _MOST_SHARED_VECTORS, BLOCK_BYTES // vector_bytes)
        while self._depth < components and self._sectors**self._depth <= most:
            self._depth += 1
        self._shared = _branches(propagator, self._depth)

    def features(self, part: int, angles: np.ndarray) -> np.ndarray:
        """Return the states of the samples, as (sample, real and imaginary part, entry)."""
        # Each component that is not shared evolves a real and an imaginary part.
        self._propagator.reset_vector_count(expected=2 * len(angles) * (angles.shape[1] - self._depth))
        features = np.empty((len(angles), 2, self._propagator.length))
        size = max(_MOST_SHARED_VECTORS // 8 if self._depth > 1 else 8, _BATCH_BYTES // self.bytes_per_sample)
        for start in range(0, len(angles), size):
            states = self._states(-np.diff(angles[start : start + size], append=0))
            features[start : start + size, 0], features[start : start + size, 1] = states.real, states.imag
        return features

    @staticmethod
    def products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Return |⟨left|right⟩|² for every pair of states, from one real matrix product."""
        parts = left.reshape(-1, left.shape[2]) @ right.reshape(-1, right.shape[2]).T
        real, imaginary = parts[::2, ::2] + parts[1::2, 1::2], parts[::2, 1::2] - parts[1::2, ::2]
        return real**2 + imaginary**2

    @staticmethod
    def squares(features: np.ndarray) -> np.ndarray:
        """Return ones, since the states are normalised."""
        return np.ones(len(features))

    def _states(self, rotations: np.ndarray) -> np.ndarray:
        """Return U(x)|0⟩ for each sample, given the rotation after each component, xⱼ − xⱼ₊₁.

        The shared branches are summed with the sample's phases, and the remaining components are evolved.
        """
        amplitudes = np.ones((len(rotations), 1), complex)
        for rotation in rotations.T[: self._depth - 1]:
            phases = np.exp(2j * np.outer(rotation, np.arange(self._sectors)))
            amplitudes = (phases[:, :, None] * amplitudes[:, None]).reshape(len(rotations), -1)
        states = zeros(len(rotations), self._propagator.length, complex)
        if np.iscomplexobj(self._shared):
            np.matmul(amplitudes, self._shared, out=states)
        else:
            rows = real_rows(amplitudes) @ self._shared
            states.real, states.imag = rows[::2], rows[1::2]
        for rotation in rotations.T[self._depth - 1 : -1]:
            rotate_about_z(states, 0, rotation)
            self._propagator.forward(states, 0)
        rotate_about_z(states, 0, rotations[:, -1])
        return states


def _branches(propagator: Propagator, depth: int) -> np.ndarray:
    """Return V Pₛ … V Pₜ V|0⟩, with V `depth` times, as a row for each choice of the sectors."""
    states = zeros(1, propagator.length, propagator.dtype)
    states[0, 0] = 1
    propagator.forward(states, 0)
    for _ in range(depth - 1):
        states = split_by_sector(states, 0)
        propagator.forward(states, 0)
    return states
