"""Blocks: runs of Trotter gates that are applied while their amplitudes stay in registers.

Spin 0 is implied by parity and spins 1 to 3 number a vector's lanes, so these four are "inner". Every other
spin is a bit of the vector's number. Within a block, 0 to 3 are the inner spins and its bits follow.
"""

from dataclasses import dataclass

import numpy as np

from spinkernel.engines.native.lanes import LANE_BITS, LANES, Address, Vector

INNER = LANE_BITS + 1
GROUP = 3
"""Two groups of three spins fill the 32 registers of AVX-512, one parity at a time."""

# The shapes: all gates within the front and the first group; the front with a later group; two groups; two
# neighbouring groups and the gates within the second; and no gate at all.
HEAD, FRONT_WITH_GROUP, TWO_GROUPS, NEIGHBOURS, COPY = range(5)

_LANE = np.arange(LANES)
_LANE_PARITY = np.bitwise_count(_LANE) & 1


@dataclass(frozen=True)
class Shape:
    """Which of a block's spins its gates join, in the order in which they act."""

    bits: int
    gates: tuple[tuple[int, int], ...]

    def apply(
        self,
        source: Address,
        source_corners: Address,
        target: Address,
        target_corners: Address,
        factors: Address,
        *,
        shears: bool,
    ) -> None:
        """Emit the code. A corner is one setting of the block's bits, and the tables give its offset."""
        corners = range(1 << self.bits)
        mixes_parities = not self.gates or self.gates[0][0] < INNER
        halves = [[corner for corner in corners if corner.bit_count() % 2 == odd] for odd in (0, 1)]
        for part in [list(corners)] if mixes_parities else halves:
            held = {corner: (source + (source_corners + corner).scalar()).load() for corner in part}
            for number, gate in enumerate(self.gates):
                _apply_gate(held, gate, factors + number * 4 * LANES, shears)
            for corner, vector in held.items():
                (target + (target_corners + corner).scalar()).store(vector)

    def factors(self, angles: np.ndarray, *, shears: bool) -> np.ndarray:
        """The numbers that `apply` reads, as (parity, gate, corner parity, 2, lane), from each gate's angle.

        The parity is that of the spins outside the block's bits and the lanes, spin 0 included.
        """
        first, second = np.array(self.gates, int).reshape(-1, 2).T[:, None, :, None, None]
        implied = (np.arange(2)[:, None, None, None] ^ np.arange(2)[:, None]) ^ _LANE_PARITY

        def flipped(spin: np.ndarray) -> np.ndarray:
            return np.where(spin == 0, implied, _LANE >> np.maximum(spin - 1, 0) & 1)

        in_one_vector = second < INNER
        sense = np.where(in_one_vector, flipped(first) + flipped(second) - 1, 1 - flipped(first))
        turn = sense * angles[:, None, None]
        leading = np.where(in_one_vector | (not shears), np.cos(turn), -np.tan(turn / 2))
        return np.stack([leading, np.sin(turn)], axis=3)


def _apply_gate(held: dict[int, Vector], gate: tuple[int, int], factors: Address, shears: bool) -> None:
    """Rotate from both spins up towards both flipped. Lanes that the gate leaves alone turn by zero."""
    lane_bits = sum(1 << spin >> 1 for spin in gate if spin < INNER)
    corner_bits = sum(1 << spin - INNER for spin in gate if spin >= INNER)
    for corner in [corner for corner in held if not corner & corner_bits]:
        row = factors + (corner.bit_count() % 2 * 2 * LANES if gate[0] == 0 else 0)
        read = Address.load if gate[0] < INNER else Address.broadcast
        leading, sine = read(row), read(row + LANES)
        low, high = held[corner], held[corner | corner_bits].swapped(lane_bits)
        if not corner_bits:
            held[corner] = (leading * low).plus_product(sine, high)
            continue
        if shears:
            # Three shears make a rotation in three instructions, not four.
            low = low.plus_product(leading, high)
            high = high.plus_product(sine, low)
            low = low.plus_product(leading, high)
        else:
            low, high = leading * low - sine * high, (leading * high).plus_product(sine, low)
        held[corner], held[corner | corner_bits] = low, high.swapped(lane_bits)


def shapes(front: int) -> dict[int, Shape]:
    """All that a step needs, where `front` spins precede the first whole group."""
    head, middle = front + GROUP, INNER + GROUP
    # Column by column, so that a vector is shuffled once between two gates and not twice.
    pairs = [(first, second) for second in range(max(head, middle + GROUP)) for first in range(second)]

    def shape(stop: int, firsts: range, seconds: range) -> Shape:
        return Shape(stop - INNER, tuple((i, j) for i, j in pairs if i in firsts and j in seconds))

    second_group = range(middle, middle + GROUP)
    return {
        HEAD: shape(head, range(head), range(head)),
        FRONT_WITH_GROUP: shape(head, range(front), range(front, head)),
        TWO_GROUPS: shape(second_group.stop, range(INNER, middle), second_group),
        NEIGHBOURS: shape(second_group.stop, range(INNER, second_group.stop), second_group),
        COPY: Shape(GROUP, ()),
    }
