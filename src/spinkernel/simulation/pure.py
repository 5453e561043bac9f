"""The paper's simulated kernel, |⟨0|U†(x′) U(x)|0⟩|²."""

import numpy as np

from spinkernel.engines.propagator import Propagator
from spinkernel.engines.sectors import (
    sector_count,
    sector_overlaps,
    sector_weights,
    split_by_sector,
    turn_about_z,
    zeros,
)
from spinkernel.simulation.feature_blocks import BLOCK_BYTES, block_pairs

# Beyond this, combining the shared vectors costs more than the evolution that it saves.
_MOST_SHARED_VECTORS = 400


def pure_series(propagator: Propagator, components: int) -> np.ndarray:
    """The coefficients of a `FourierKernel`: the autocorrelation of those of the overlap."""
    if components == 1:
        weights = sector_weights(_branches(propagator, 1), 0)[0]
        return np.correlate(weights, weights, "full")
    overlaps = sector_overlaps(_branches(propagator, 2)[:, None], 0)
    shape, axes = [2 * length - 1 for length in overlaps.shape], (0, 1, 2)
    power = np.abs(np.fft.rfftn(overlaps, shape, axes)) ** 2
    return np.fft.fftshift(np.fft.irfftn(power, shape, axes))


def pure_gram(propagator: Propagator, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """For any number of components, from one state per sample."""
    samples = len(left) + (0 if right is left else len(right))
    sectors, depth = sector_count(propagator.length), 1
    most = min(2 * samples, _MOST_SHARED_VECTORS, BLOCK_BYTES // (8 * propagator.length))
    while depth < left.shape[1] and sectors**depth <= most:
        depth += 1
    shared = _branches(propagator, depth)

    def states(angles: np.ndarray) -> np.ndarray:
        turns = -np.diff(angles, append=0)
        amplitudes = np.ones((len(angles), 1), complex)
        for turn in turns.T[: depth - 1]:
            phases = np.exp(2j * np.outer(turn, np.arange(sectors)))
            amplitudes = (phases[:, :, None] * amplitudes[:, None]).reshape(len(angles), -1)
        rows = zeros(2 * len(angles), propagator.length)
        np.matmul(
            np.stack([amplitudes.real, amplitudes.imag], axis=1).reshape(len(rows), -1), shared, out=rows
        )
        for turn in turns.T[depth - 1 : -1]:
            turn_about_z(rows, 0, turn)
            propagator.forward(rows, 0)
        turn_about_z(rows, 0, turns[:, -1])
        return rows

    gram = np.empty((len(left), len(right)))
    for rows, columns, a, b in block_pairs(states, left, right, bytes_per_sample=16 * propagator.length):
        parts = a @ b.T
        real, imaginary = parts[::2, ::2] + parts[1::2, 1::2], parts[::2, 1::2] - parts[1::2, ::2]
        gram[rows, columns] = real**2 + imaginary**2
        if right is left:
            gram[columns, rows] = gram[rows, columns].T.copy()
    return gram


def _branches(propagator: Propagator, depth: int) -> np.ndarray:
    """V Pₛ … V Pₜ V|0⟩ for all sectors, with V `depth` times. Every input's state is a sum of these."""
    states = zeros(1, propagator.length)
    states[0, 0] = 1
    propagator.forward(states, 0)
    for _ in range(depth - 1):
        states = split_by_sector(states, 0)
        propagator.forward(states, 0)
    return states
