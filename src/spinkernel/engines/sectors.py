"""The vectors that engines evolve, and their sectors of equal magnetisation.

H flips spins in pairs, so a vector keeps the parity of its number of flips, and spin 0 follows from the
others: entry x of 2ⁿ⁻¹ has spin j flipped where bit j − 1 of x is set. It belongs to sector s = ⌊flips / 2⌋,
and holds the amplitude divided by iˢ, which makes the evolution real. Vectors are rows of a float64 array.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from spinkernel.compilation import compiled

_CACHE_LINE = 64


def zeros(rows: int, length: int) -> np.ndarray:
    """Zero vectors that start on a cache line, where the native engine is fastest."""
    raw = np.zeros(rows * length + _CACHE_LINE // 8)
    start = -raw.ctypes.data % _CACHE_LINE // 8
    return raw[start : start + rows * length].reshape(rows, length)


@intrinsic
def bit_count(_: Any, value: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


def sector_count(length: int) -> int:
    return length.bit_length() // 2 + 1


def sector_numbers(length: int, parity: int) -> np.ndarray:
    """The sector of each entry."""
    return (np.bitwise_count(np.arange(length)) + (1 - parity)) // 2


def sector_weights(states: np.ndarray, parity: int) -> np.ndarray:
    """‖Pₛ ψ‖², as (row, sector)."""
    weights = np.zeros((len(states), sector_count(states.shape[1])))
    _add_weights(states, parity, weights)
    return weights


def split_by_sector(states: np.ndarray, parity: int) -> np.ndarray:
    """The rows Pₛ ψ: first all of sector 0, then all of sector 1, and so on."""
    length = states.shape[1]
    masks = sector_numbers(length, parity) == np.arange(sector_count(length))[:, None, None]
    parts = zeros(len(masks) * len(states), length)
    np.copyto(parts.reshape(len(masks), -1, length), states, where=masks)
    return parts


def sector_overlaps(vectors: np.ndarray, parity: int) -> np.ndarray:
    """⟨a|Pₛ|b⟩ as (a, b, sector), from (a, probe, entry), summed over the probes."""
    numbers = sector_numbers(vectors.shape[2], parity)
    overlaps = np.empty((len(vectors), len(vectors), sector_count(len(numbers))))
    for sector in range(overlaps.shape[2]):
        inside = vectors.compress(numbers == sector, axis=2).reshape(len(vectors), -1)
        overlaps[:, :, sector] = inside @ inside.T
    return overlaps


def turn_about_z(states: np.ndarray, parity: int, angles: np.ndarray) -> None:
    """Apply R(angle) but for a global phase. Rows pair up as real and imaginary parts, a run per angle."""
    phases = np.exp(2j * np.outer(angles, np.arange(sector_count(states.shape[1]))))
    _multiply_sectors(states.reshape(len(angles), -1, 2, states.shape[1]), parity, phases)


def mirror(states: np.ndarray, parity: int) -> None:
    """Number the spins from the other end."""
    _swap_mirror_images(states, parity, states.shape[1].bit_length())


@compiled
def _add_weights(states: np.ndarray, parity: int, weights: np.ndarray) -> None:
    for row in range(len(states)):
        for entry in range(states.shape[1]):
            weights[row, (bit_count(entry) + 1 - parity) >> 1] += states[row, entry] ** 2


@compiled
def _multiply_sectors(states: np.ndarray, parity: int, phases: np.ndarray) -> None:
    for sample in range(len(states)):
        for probe in range(states.shape[1]):
            real, imaginary = states[sample, probe, 0], states[sample, probe, 1]
            for entry in range(len(real)):
                phase = phases[sample, (bit_count(entry) + 1 - parity) >> 1]
                turned = complex(real[entry], imaginary[entry]) * phase
                real[entry], imaginary[entry] = turned.real, turned.imag


@compiled
def _swap_mirror_images(states: np.ndarray, parity: int, spins: int) -> None:
    for row in range(len(states)):
        for entry in range(states.shape[1]):
            flips = entry << 1 | (bit_count(entry) + parity) & 1
            image = (_reversed_bits(flips) >> 65 - spins) & (states.shape[1] - 1)
            if image > entry:
                states[row, entry], states[row, image] = states[row, image], states[row, entry]


@intrinsic
def _reversed_bits(_: Any, value: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.bitreverse(values[0])
