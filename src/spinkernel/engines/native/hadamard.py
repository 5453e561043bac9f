"""The Walsh–Hadamard transform, in place and unnormalised."""

from typing import Any

import numpy as np

from spinkernel.compilation import compiled
from spinkernel.engines.native.lanes import LANE_BITS, LANES, Address, unrolled


def _butterflies(bits: int, *, within_lanes: bool = False) -> Any:
    def emit(values: Address, start: Any, stride: Any) -> None:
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
    for start in range(0, len(values), 8 * LANES):
        _lowest_six_bits((values, start, LANES))
    transform_high_bits(values, 8 * LANES)


@compiled
def transform_high_bits(values: np.ndarray, stride: int) -> None:
    """Transform along the index bit that is worth `stride`, and all above it."""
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
