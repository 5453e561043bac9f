"""What both exact evolutions share: products with K = Σ angle σxσx, and the Chebyshev coefficients.

The Walsh–Hadamard transform W turns σx into σz, so K ψ = W E W ψ / length, where the diagonal E holds the
energies of an Ising model. To stay in the cache, ψ is treated as a matrix, and W as a transform of its rows
(`transform_all_bits`) and then of its columns (`multiply_panel`). A panel is a group of columns with as many
entries as a row.
"""

from typing import Any

import numpy as np
from scipy.special import jv

from spinkernel.compilation import compiled
from spinkernel.engines.native.lanes import LANE_BITS, LANES, Address, unrolled
from spinkernel.engines.sectors import zeros

_SHORTEST_ROW_BITS = 14
# Terms smaller than this are lost in the rounding of the states' type.
_NEGLIGIBLE, _NEGLIGIBLE_IN_SINGLE_PRECISION = 1e-16, 1e-6


def row_length(spins: int) -> int:
    """Return the length of a row of that matrix: 2¹⁴ entries if there are as many, or about 8 √length."""
    return 1 << min(spins - 1, max(_SHORTEST_ROW_BITS, (spins - 1) // 2 + 3))


def bessel_weights(bound: float, states: np.ndarray) -> np.ndarray:
    """Return the Chebyshev coefficients J₀(b), 2 J₁(b), 2 J₂(b), … for the bound b ≥ ‖H‖.

    They end where further terms would be lost in the rounding of the type of `states`.
    """
    negligible = _NEGLIGIBLE_IN_SINGLE_PRECISION if states.dtype == np.complex64 else _NEGLIGIBLE
    # Jₖ(b) falls off within a few ∛b of k = b, so these orders reach past the last one that matters.
    bessel = jv(np.arange(int(bound + 12 * np.cbrt(bound)) + 20), bound)
    weights = 2 * bessel[: np.flatnonzero(np.abs(bessel) > negligible)[-1] + 1]
    weights[0] /= 2
    return weights


def ising_energies(angles: np.ndarray) -> np.ndarray:
    """Return the diagonal E = Σ angles[i, j] zᵢ zⱼ over i < j, for every entry of a state.

    z₀ is 1, and zⱼ is −1 where bit j − 1 of the entry is set. Each further spin doubles the table: it adds or
    subtracts the field that the earlier spins exert on it.
    """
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
    """For one panel of `work`: transform the columns, multiply by `energies`, and transform them again.

    `work` is a matrix of `rows` rows, which are transformed already. `tile` numbers the panel, and `panel` is
    a buffer in which its columns lie close together.
    """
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
    """Copy eight elements from `source[read:]` to `target[write:]`."""
    (target + write).store((source + read).load())


@unrolled
def _multiply(values: Address, entry: Any, factors: Address, place: Any) -> None:
    """Multiply the eight elements at `values[entry:]` by those at `factors[place:]`."""
    (values + entry).store((values + entry).load() * (factors + place).load())


def _butterflies(bits: int, *, within_lanes: bool = False) -> Any:
    """Generate the butterflies (a, b) → (a + b, a − b) of this many index bits, on vectors in registers.

    The routine takes (values, start, stride), and acts on the 2^bits vectors that lie `stride` apart. With
    `within_lanes` it also transforms the three bits that number the lanes.
    """

    def emit(values: Address, start: Any, stride: Any) -> None:
        """Load the vectors, combine them in pairs along each bit in turn, and store them."""
        places = [values + start]
        while len(places) < 1 << bits:
            places.append(places[-1] + stride)
        held = [place.load() for place in places]
        for bit in range(LANE_BITS if within_lanes else 0):
            signs = held[0].constant([-1.0 if lane >> bit & 1 else 1.0 for lane in range(LANES)])
            held = [vector.swapped(1 << bit).plus_product(signs, vector) for vector in held]
        for bit in (1 << power for power in range(bits)):
            held = [held[i ^ bit] - held[i] if i & bit else held[i] + held[i ^ bit] for i in range(len(held))]
        for place, vector in zip(places, held, strict=True):
            place.store(vector)

    return unrolled(emit)


# Eight streams at once is what the first-level cache holds, whatever their stride.
_one_bit, _two_bits, _three_bits = map(_butterflies, (1, 2, 3))
_lowest_six_bits = _butterflies(3, within_lanes=True)


@compiled
def transform_all_bits(values: np.ndarray) -> None:
    """Apply the Walsh–Hadamard transform in place, without normalisation."""
    for start in range(0, len(values), 8 * LANES):
        _lowest_six_bits((values, start, LANES))
    transform_high_bits(values, 8 * LANES)


@compiled
def transform_high_bits(values: np.ndarray, stride: int) -> None:
    """Apply the transform along the index bit of value `stride` and all higher bits, three at a time."""
    while stride < len(values):
        radix = min(8, len(values) // stride)
        for block in range(0, len(values), radix * stride):
            for start in range(block, block + stride, LANES):
                if radix == 8:
                    _three_bits((values, start, stride))
                elif radix == 4:
                    _two_bits((values, start, stride))
                else:
                    _one_bit((values, start, stride))
        stride *= radix
