"""Blocks: runs of Trotter gates that are applied while their amplitudes stay in registers.

Spin 0 is implied by parity and spins 1 to 3 number a vector's lanes, so these four are "inner". Every other
spin is a bit of the vector's number. Within a block, 0 to 3 are the inner spins and its bits follow.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from spinkernel.engines.native.lanes import LANE_BITS, LANES, Address, Vector
from spinkernel.engines.native.shears import Stretches

INNER = LANE_BITS + 1
GROUP = 3
"""Two groups of three spins fill the 32 registers of AVX-512, one parity at a time."""

# The shapes: all gates within the front and the first group; the front with a later group; two groups; two
# neighbouring groups and the gates within the second; and no gate at all.
HEAD, FRONT_WITH_GROUP, TWO_GROUPS, NEIGHBOURS, COPY = range(5)

# Gates on inner spins are quickest on 16 vectors: fewer wait for each other, and more leave no register free.
_HELD_BITS = 4
_NUMBERS_PER_GATE = 4 * LANES
_LANE = np.arange(LANES)
_LANE_PARITY = np.bitwise_count(_LANE) & 1


@dataclass(frozen=True)
class BlockShape:
    """Which of a block's spins its gates join, in the order in which they act."""

    bits: int
    gates: tuple[tuple[int, int], ...]
    opens_step: bool = False

    def apply(
        self,
        source: Address,
        source_corners: Address,
        target: Address,
        target_corners: Address,
        factors: Address,
        stretch: Vector,
        *,
        shears: bool,
    ) -> None:
        """Emit the code. A corner is one setting of the block's bits, and the tables give its offset.

        `stretch` is that of the spins outside the block, which only the block that opens a step applies.
        """
        own_stretches = factors + len(self.gates) * _NUMBERS_PER_GATE
        for order, numbers in enumerate(self._rounds()):
            read, read_corners = (target, target_corners) if order else (source, source_corners)
            for part in self._parts([self.gates[number] for number in numbers]):
                held = {corner: (read + (read_corners + corner).scalar()).load() for corner in part}
                if shears and self.opens_step and order == 0:
                    for corner in part:
                        held[corner] *= (own_stretches + corner * LANES).load() * stretch
                for number in numbers:
                    _apply_gate(held, self.gates[number], factors + number * _NUMBERS_PER_GATE, shears)
                for corner, vector in held.items():
                    (target + (target_corners + corner).scalar()).store(vector)

    @property
    def _mixes_parities(self) -> bool:
        return not self.gates or self.gates[0][0] < INNER

    def _rounds(self) -> list[list[int]]:
        """The gates' numbers, in runs that each fit in the registers."""
        rounds: list[list[int]] = [[]]
        for number in range(len(self.gates)):
            bits = _corner_bits(self.gates[each] for each in [*rounds[-1], number])
            if self._mixes_parities and bits.bit_count() > _HELD_BITS:
                rounds.append([])
            rounds[-1].append(number)
        return rounds

    def _parts(self, gates: list[tuple[int, int]]) -> list[list[int]]:
        """Sets of corners that these gates keep to themselves."""
        corners = range(1 << self.bits)
        if not self._mixes_parities:
            return [[corner for corner in corners if corner.bit_count() % 2 == odd] for odd in (0, 1)]
        idle = [bit for bit in range(self.bits) if not _corner_bits(gates) >> bit & 1]
        fixed = sum(1 << bit for bit in idle[: max(0, self.bits - _HELD_BITS)])
        settings = sorted({corner & fixed for corner in corners})
        return [[corner for corner in corners if corner & fixed == setting] for setting in settings]

    def factors(self, angles: np.ndarray, spins: np.ndarray, stretches: Stretches | None) -> np.ndarray:
        """The numbers that `apply` reads, a row for each parity, where the block acts on these `spins`.

        The parity is that of the spins outside the block's bits and the lanes, spin 0 included. A row holds
        (gate, corner parity, 2, lane), and for the opening block its own stretches as (corner, lane).
        """
        first, second = np.array(self.gates, int).reshape(-1, 2).T[:, None, :, None, None]
        implied = (np.arange(2)[:, None, None, None] ^ np.arange(2)[:, None]) ^ _LANE_PARITY

        def flipped(spin: np.ndarray) -> np.ndarray:
            return np.where(spin == 0, implied, _LANE >> np.maximum(spin - 1, 0) & 1)

        in_one_vector = second < INNER
        sense = np.where(in_one_vector, flipped(first) + flipped(second) - 1, 1 - flipped(first))
        turn = sense * angles[spins[first], spins[second]]
        cos, sin = np.cos(turn), np.sin(turn)
        if stretches is None:
            return np.stack([cos, sin], axis=3).reshape(2, -1)
        ratio = stretches.ratios[spins[first], spins[second]]
        leading = np.where(in_one_vector, cos, -np.tan(turn) * ratio)
        trailing = sin * np.where(in_one_vector, ratio**-sense, cos / ratio)
        rows = np.stack([leading, trailing], axis=3).reshape(2, -1)
        if not self.opens_step:
            return rows
        # Spin 0 makes the number of flips even or odd.
        settings = np.arange(LANES << self.bits)
        settings = settings << 1 | (np.bitwise_count(settings) + np.arange(2)[:, None]) & 1
        return np.hstack([rows, stretches.table(spins)[settings]])


def _corner_bits(gates: Iterable[tuple[int, int]]) -> int:
    return sum({1 << spin - INNER for gate in gates for spin in gate if spin >= INNER})


def _apply_gate(held: dict[int, Vector], gate: tuple[int, int], factors: Address, shears: bool) -> None:
    """Rotate from both spins up towards both flipped. Lanes that the gate leaves alone turn by zero."""
    lane_bits = sum(1 << spin >> 1 for spin in gate if spin < INNER)
    corner_bits = _corner_bits([gate])
    for corner in [corner for corner in held if not corner & corner_bits]:
        row = factors + (corner.bit_count() % 2 * 2 * LANES if gate[0] == 0 else 0)
        read = Address.load if gate[0] < INNER else Address.broadcast
        leading, trailing = read(row), read(row + LANES)
        low, high = held[corner], held[corner | corner_bits].swapped(lane_bits)
        if not corner_bits:
            held[corner] = (leading * low).plus_product(trailing, high)
            continue
        if shears:
            low = low.plus_product(leading, high)
            high = high.plus_product(trailing, low)
        else:
            low, high = leading * low - trailing * high, (leading * high).plus_product(trailing, low)
        held[corner], held[corner | corner_bits] = low, high.swapped(lane_bits)


def shapes(front: int) -> dict[int, BlockShape]:
    """All that a step needs, where `front` spins precede the first whole group."""
    head, middle = front + GROUP, INNER + GROUP
    # Column by column, so that a vector is shuffled once between two gates and not twice.
    pairs = [(first, second) for second in range(max(head, middle + GROUP)) for first in range(second)]

    def shape(stop: int, firsts: range, seconds: range) -> BlockShape:
        return BlockShape(stop - INNER, tuple((i, j) for i, j in pairs if i in firsts and j in seconds))

    second_group = range(middle, middle + GROUP)
    # A front of inner spins alone takes an idle bit along, and one with two bits leaves the second for last.
    start = max(front, INNER + 1)
    with_group = shape(start + GROUP, range(front), range(start, start + GROUP))
    with_group = replace(with_group, gates=tuple(sorted(with_group.gates, key=lambda gate: gate[0] > INNER)))
    return {
        HEAD: replace(shape(head, range(head), range(head)), opens_step=True),
        FRONT_WITH_GROUP: with_group,
        TWO_GROUPS: shape(second_group.stop, range(INNER, middle), second_group),
        NEIGHBOURS: shape(second_group.stop, range(INNER, second_group.stop), second_group),
        COPY: BlockShape(GROUP, ()),
    }
