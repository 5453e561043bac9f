"""What both exact evolutions are built from: products with K = Σ angle σxσx, and the weights of a series.

K is diagonal after a Walsh–Hadamard transform. A vector is transformed as a matrix: row by row, then in
panels of columns as large as a row.
"""

from typing import Any

import numpy as np
from scipy.special import jv

from spinkernel.compilation import compiled
from spinkernel.engines.native.hadamard import transform_high_bits
from spinkernel.engines.native.lanes import LANES, Address, unrolled
from spinkernel.engines.sectors import zeros

_SHORTEST_ROW_BITS = 14
# Terms smaller than this are lost in the rounding of the states' type.
_NEGLIGIBLE, _NEGLIGIBLE_IN_SINGLE_PRECISION = 1e-16, 1e-6


def row_length(spins: int) -> int:
    return 1 << min(spins - 1, max(_SHORTEST_ROW_BITS, (spins - 1) // 2 + 3))


def bessel_weights(bound: float, states: np.ndarray) -> np.ndarray:
    """J₀(b), 2 J₁(b), 2 J₂(b), …, as far as they matter to these states."""
    negligible = _NEGLIGIBLE_IN_SINGLE_PRECISION if states.dtype == np.complex64 else _NEGLIGIBLE
    bessel = jv(np.arange(int(bound + 12 * np.cbrt(bound)) + 20), bound)
    weights = 2 * bessel[: np.flatnonzero(np.abs(bessel) > negligible)[-1] + 1]
    weights[0] /= 2
    return weights


def ising_energies(angles: np.ndarray) -> np.ndarray:
    """The diagonal of K after the transform: Σ angle zᵢ zⱼ with z₀ = 1, built up one spin at a time."""
    energies = zeros(1, 1 << len(angles) - 1)[0]
    for spin in range(1, len(angles)):
        half = 1 << spin - 1
        field = np.array([angles[0, spin]])
        for angle in angles[1:spin, spin]:
            field = np.concatenate([field + angle, field - angle])
        np.subtract(energies[:half], field, out=energies[half : 2 * half])
        energies[:half] += field
    return energies


@compiled
def multiply_panel(work: np.ndarray, energies: np.ndarray, panel: np.ndarray, tile: int, rows: int) -> None:
    """Finish the transform for some columns, multiply by the energies and start the way back."""
    length, width = len(panel), len(panel) // rows
    if rows == 1:
        for entry in range(0, length, LANES):
            _multiply((work, entry, energies, entry))
        return
    for row in range(rows):
        for column in range(0, width, LANES):
            _copy((work, row * length + tile * width + column, panel, row * width + column))
    transform_high_bits(panel, width)
    for row in range(rows):
        for column in range(0, width, LANES):
            _multiply((panel, row * width + column, energies, row * length + tile * width + column))
    transform_high_bits(panel, width)
    for row in range(rows):
        for column in range(0, width, LANES):
            _copy((panel, row * width + column, work, row * length + tile * width + column))


@unrolled
def _copy(source: Address, read: Any, target: Address, write: Any) -> None:
    (target + write).store((source + read).load())


@unrolled
def _multiply(values: Address, entry: Any, factors: Address, place: Any) -> None:
    (values + entry).store((values + entry).load() * (factors + place).load())
