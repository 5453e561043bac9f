"""How state vectors are stored, and the operations on their sectors of equal magnetisation.

A spin is "flipped" if it points down. H flips spins in pairs, so a vector keeps the `parity` of its number of
flips (0 for even, 1 for odd), and spin 0 follows from the others. A vector of n spins therefore has the
`length` 2ⁿ⁻¹, and entry x has spin j flipped where bit j − 1 of x is set. The entry belongs to sector s =
⌊flips / 2⌋, and Pₛ is the projector on that sector.

Vectors are the rows of an array, `states`. Under Eq. 14 an entry holds the amplitude divided by iˢ, which
makes the evolution real, so that float64 is enough. No kernel depends on such a phase of the sectors.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import DTypeLike

from spinkernel.compilation import compiled

_CACHE_LINE = 64


def zeros(rows: int, length: int, dtype: DTypeLike = float) -> np.ndarray:
    """Make a (rows, length) array of zeros that starts on a cache line, where the engine is fastest."""
    size = rows * length * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(rows, length)


def real_rows(states: np.ndarray) -> np.ndarray:
    """Split each complex row into two real rows: its real part, then its imaginary part."""
    rows = zeros(2 * len(states), states.shape[1], states.real.dtype)
    rows[::2], rows[1::2] = states.real, states.imag
    return rows


@intrinsic
def bit_count(_: Any, value: Any) -> Any:
    """Count the set bits of an integer. Only compiled code can call this."""
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


def sector_count(length: int) -> int:
    """Return the number of sectors, ⌊n / 2⌋ + 1, for vectors of this length."""
    return length.bit_length() // 2 + 1


def sector_numbers(length: int, parity: int) -> np.ndarray:
    """Return the sector of each entry of a vector."""
    return (np.bitwise_count(np.arange(length)) + (1 - parity)) // 2


def sector_weights(states: np.ndarray, parity: int) -> np.ndarray:
    """Return the squared norms ‖Pₛ ψ‖² of the rows ψ, as (row, sector)."""
    weights = np.zeros((len(states), sector_count(states.shape[1])))
    _add_weights(states, parity, weights)
    return weights


def split_by_sector(states: np.ndarray, parity: int) -> np.ndarray:
    """Return the projections Pₛ ψ as rows: those of all ψ on sector 0, then on sector 1, and so on."""
    length = states.shape[1]
    masks = sector_numbers(length, parity) == np.arange(sector_count(length))[:, None, None]
    parts = zeros(len(masks) * len(states), length, states.dtype)
    np.copyto(parts.reshape(len(masks), -1, length), states, where=masks)
    return parts


def sector_overlaps(vectors: np.ndarray, parity: int) -> np.ndarray:
    """Return ⟨a|Pₛ|b⟩ as (a, b, sector). `vectors` is (a, probe, entry), and the probes are summed over.

    The sums are taken in double precision, which keeps each sector's matrix positive semidefinite.
    """
    numbers, dtype = sector_numbers(vectors.shape[2], parity), np.promote_types(vectors.dtype, float)
    overlaps = np.empty((len(vectors), len(vectors), sector_count(len(numbers))), dtype)
    for sector in range(overlaps.shape[2]):
        inside = (
            vectors.compress(numbers == sector, axis=2).reshape(len(vectors), -1).astype(dtype, copy=False)
        )
        overlaps[:, :, sector] = inside.conj() @ inside.T
    return overlaps


def rotate_about_z(states: np.ndarray, parity: int, angles: np.ndarray) -> None:
    """Apply exp(−i angle Iz) in place, up to a global phase: sector s is multiplied by exp(2i s angle).

    The rows are complex. They are divided into equal consecutive groups, one for each angle, in radians.
    """
    phases = np.exp(2j * np.outer(angles, np.arange(sector_count(states.shape[1]))))
    _multiply_sectors(states.reshape(len(angles), -1, states.shape[1]), parity, phases.astype(states.dtype))


def reverse_spin_order(states: np.ndarray, parity: int) -> None:
    """Renumber the spins in place, so that spin j becomes spin n − 1 − j."""
    _swap_reversed_entries(states, parity, states.shape[1].bit_length())


@compiled
def _add_weights(states: np.ndarray, parity: int, weights: np.ndarray) -> None:
    """Add each entry's squared modulus to `weights[row, sector]`."""
    for row in range(len(states)):
        for entry in range(states.shape[1]):
            value = states[row, entry]
            weights[row, (bit_count(entry) + 1 - parity) >> 1] += (
                value.real * value.real + value.imag * value.imag
            )


@compiled
def _multiply_sectors(states: np.ndarray, parity: int, phases: np.ndarray) -> None:
    """Multiply each entry of (sample, probe, entry) by `phases[sample, sector]`."""
    for sample in range(len(states)):
        for probe in range(states.shape[1]):
            for entry in range(states.shape[2]):
                states[sample, probe, entry] *= phases[sample, (bit_count(entry) + 1 - parity) >> 1]


@compiled
def _swap_reversed_entries(states: np.ndarray, parity: int, spins: int) -> None:
    """Exchange each entry with the one whose pattern of flips, spin 0 included, is its reverse."""
    for row in range(len(states)):
        for entry in range(states.shape[1]):
            flips = entry << 1 | (bit_count(entry) + parity) & 1
            # The shift keeps the n reversed bits but for the lowest, which is the new spin 0.
            image = (_reversed_bits(flips) >> 65 - spins) & (states.shape[1] - 1)
            if image > entry:
                states[row, entry], states[row, image] = states[row, image], states[row, entry]


@intrinsic
def _reversed_bits(_: Any, value: Any) -> Any:
    """Reverse the 64 bits of an integer. Only compiled code can call this."""
    return types.int64(types.int64), lambda context, builder, signature, values: builder.bitreverse(values[0])
