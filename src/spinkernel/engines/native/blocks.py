"""Generate the code for blocks: groups of Trotter gates that act while their amplitudes stay in registers.

This is gate fusion by register blocking. A gate of Eq. 15 rotates the amplitudes of ↑↑ and ↓↓ of its two
spins by an angle θ, and leaves the others alone.

Spin 0 is implied by parity and spins 1 to 3 number a vector's lanes, so these four are *inner*. Every other
spin is a *bit* of the vector's index. The spins are divided into the *front*, which is the inner spins and up
to two more, and *groups* of three. A block acts on the inner spins, which it numbers 0 to 3, and on up to six
bits, which it numbers from 4. A *corner* is one of the 2^bits settings of those bits, and so one vector.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from spinkernel.compilation import cpu_features
from spinkernel.engines.native.lanes import LANE_BITS, LANES, Address, Vector

INNER = LANE_BITS + 1
GROUP = 3
"""Two groups of three spins fill the 32 registers of AVX-512, one parity at a time."""

# The shapes: all gates within the front and the first group; the front with a later group; two groups; two
# neighbouring groups and the gates within the second; and no gate at all.
HEAD, FRONT_WITH_GROUP, TWO_GROUPS, NEIGHBOURS, COPY = range(5)

# Two coefficients in each lane, for each of the two parities of a corner.
_NUMBERS_PER_GATE = 4 * LANES
# Up to here a shear is no larger than 1, so it adds no more rounding than a rotation does.
LARGEST_SHEAR_ANGLE = np.pi / 4
_LANE = np.arange(LANES)
_LANE_PARITY = np.bitwise_count(_LANE) & 1


class RegisterBudget(NamedTuple):
    """How many vectors a block holds at a time. With fewer, gates wait for each other, and more spill."""

    with_inner_spins: int
    """For a block with gates on inner spins, whose coefficients and permuted copies take registers too."""
    without_inner_spins: int


# The registers of AVX-512 hold 32 vectors, and those of AVX2 and NEON hold 8. The budgets were timed.
WIDE_REGISTERS, NARROW_REGISTERS = RegisterBudget(16, 32), RegisterBudget(4, 10)
BUDGET = WIDE_REGISTERS if "+avx512f" in cpu_features() else NARROW_REGISTERS


class ScaleFactors:
    """The scale factors with which a step applies each gate as two shears.

    A rotation by θ takes four multiplications. It equals two shears, which take one each, followed by a
    scaling of ↑↑ by cos θ and of ↓↓ by 1 / cos θ, as in the fast Givens rotation. That scaling is a product
    of one factor for each of the two spins. Such factors can be moved before the earlier gates, whose shears
    they only rescale. So a step applies all its factors at once, at its start.

    Args:
        angles: the (spins, spins) angles θ of one step.
        unsheared: the gates among this many first spins stay plain rotations.
    """

    def __init__(self, angles: np.ndarray, unsheared: int) -> None:
        logarithms = np.log(np.cos(angles[unsheared:])) / 2
        per_gate = np.zeros_like(angles)
        per_gate[unsheared:], per_gate[:, unsheared:] = logarithms, logarithms.T
        # A spin meets its partners in rising order. At each gate it carries the factors of that one and
        # of all its later gates.
        in_advance = np.cumsum(per_gate[:, ::-1], axis=1)[:, ::-1]
        self._per_spin = in_advance[:, 0]
        self.ratios = np.exp(2 * (in_advance + in_advance.T))
        """[i, j]: the factor by which ↑↑ is already scaled over ↓↓ when the gate of these spins acts."""

    def of(self, spins: np.ndarray, flipped: np.ndarray) -> np.ndarray:
        """Return the product of these spins' factors. The last axis of `flipped` has 0 or 1 for each."""
        return np.exp((1 - 2.0 * flipped) @ self._per_spin[spins])

    def table(self, spins: np.ndarray) -> np.ndarray:
        """Return the product of these spins' factors for each of their settings, the first spin fastest."""
        return self.of(spins, np.arange(1 << len(spins))[:, None] >> np.arange(len(spins)) & 1)


@dataclass(frozen=True)
class BlockShape:
    """A kind of block, apart from the spins on which it is placed.

    Attributes:
        bits: the number of its spins beside the inner ones.
        gates: the pairs of spins that its gates join, in the order in which they act.
        opens_step: whether it is the first block of a step, which applies the scale factors.
    """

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
        scale: Vector,
        *,
        shears: bool,
    ) -> None:
        """Emit the code that loads the block's vectors, applies its gates and stores the vectors.

        Args:
            source: where the vectors are read.
            source_corners: the table of each corner's offset from `source`.
            target: where the vectors are written, which may be `source`.
            target_corners: the table of each corner's offset from `target`.
            factors: a row of the array that the method `factors` returns.
            scale: the scale factor of the spins outside the block, used if the block opens a step.
            shears: whether gates are applied as shears, or as plain rotations.
        """
        own_scales = factors + len(self.gates) * _NUMBERS_PER_GATE
        for order, numbers in enumerate(self._rounds()):
            read, read_corners = (target, target_corners) if order else (source, source_corners)
            for part in self._parts(numbers):
                held = {corner: (read + (read_corners + corner).scalar()).load() for corner in part}
                if shears and self.opens_step and order == 0:
                    for corner in part:
                        held[corner] *= (own_scales + corner * LANES).load() * scale
                for number in numbers:
                    _apply_gate(held, self.gates[number], factors + number * _NUMBERS_PER_GATE, shears)
                for corner, vector in held.items():
                    (target + (target_corners + corner).scalar()).store(vector)

    @property
    def _most_held(self) -> int:
        """How many vectors are held at a time. A block has gates on inner spins only if its first is one."""
        is_inner = not self.gates or self.gates[0][0] < INNER
        return BUDGET.with_inner_spins if is_inner else BUDGET.without_inner_spins

    def _rounds(self) -> list[list[int]]:
        """Divide the gates, by their numbers, into consecutive groups whose vectors fit in the registers."""
        rounds: list[list[int]] = [[]]
        for number in range(len(self.gates)):
            if max(map(len, self._coupled_corners([*rounds[-1], number]))) > self._most_held:
                rounds.append([])
            rounds[-1].append(number)
        return rounds

    def _parts(self, numbers: list[int]) -> list[list[int]]:
        """Divide the corners into sets that these gates do not mix, and that are loaded one at a time."""
        parts: list[list[int]] = [[]]
        for corners in self._coupled_corners(numbers):
            if len(parts[-1]) + len(corners) > self._most_held:
                parts.append([])
            parts[-1] += corners
        return [sorted(part) for part in parts]

    def _coupled_corners(self, numbers: list[int]) -> list[set[int]]:
        """Return the connected components of the corners, where these gates join those that they mix.

        Those with an even number of set bits come first.
        """
        corners = sorted(range(1 << self.bits), key=lambda corner: corner.bit_count() % 2)
        component = {corner: {corner} for corner in corners}
        for bits in {_corner_bits(self.gates[number]) for number in numbers}:
            for corner in (corner for corner in corners if not corner & bits):
                joined = component[corner] | component[corner | bits]
                component |= dict.fromkeys(joined, joined)
        return list({min(each): each for each in component.values()}.values())

    def factors(self, angles: np.ndarray, spins: np.ndarray, scales: ScaleFactors | None) -> np.ndarray:
        """Compute the coefficients that the code of `apply` reads, for the block placed on `spins`.

        Each gate has a leading and a trailing coefficient in each lane: the cosine and the sine for a
        rotation, or those of the two shears.

        Args:
            angles: the (spins, spins) angles of one step.
            spins: the system's number for each of the block's spins.
            scales: the step's scale factors, or None for plain rotations.

        Returns:
            A row for each parity of all flips outside the block's bits and the lanes, spin 0 included. A row
                holds (gate, corner parity, 2, lane), and then, if the block opens a step, the scale factors
                of its own spins as (corner, lane).
        """
        first, second = np.array(self.gates, int).reshape(-1, 2).T[:, None, :, None, None]
        # Whether spin 0 is flipped, which follows from the parity of all the other flips.
        implied = (np.arange(2)[:, None, None, None] ^ np.arange(2)[:, None]) ^ _LANE_PARITY

        def flipped(spin: np.ndarray) -> np.ndarray:
            """Return 1 in the lanes where an inner spin is flipped, and otherwise 0."""
            return np.where(spin == 0, implied, _LANE >> np.maximum(spin - 1, 0) & 1)

        in_one_vector = second < INNER
        # The sign of the rotation in each lane, and 0 where the two spins are opposite.
        sense = np.where(in_one_vector, flipped(first) + flipped(second) - 1, 1 - flipped(first))
        theta = sense * angles[spins[first], spins[second]]
        cos, sin = np.cos(theta), np.sin(theta)
        if scales is None:
            return np.stack([cos, sin], axis=3).reshape(2, -1)
        ratio = scales.ratios[spins[first], spins[second]]
        leading = np.where(in_one_vector, cos, -np.tan(theta) * ratio)
        trailing = sin * np.where(in_one_vector, ratio**-sense, cos / ratio)
        rows = np.stack([leading, trailing], axis=3).reshape(2, -1)
        if not self.opens_step:
            return rows
        # Spin 0 makes the number of flips even or odd.
        settings = np.arange(LANES << self.bits)
        settings = settings << 1 | (np.bitwise_count(settings) + np.arange(2)[:, None]) & 1
        return np.hstack([rows, scales.table(spins)[settings]])


def _corner_bits(gate: tuple[int, int]) -> int:
    """Return the mask of the block's bits on which a gate acts."""
    return sum(1 << spin - INNER for spin in gate if spin >= INNER)


def _apply_gate(held: dict[int, Vector], gate: tuple[int, int], factors: Address, shears: bool) -> None:
    """Emit one gate on the vectors in `held`, which maps each corner to its register.

    The gate pairs each amplitude with the one in which both its spins are reversed. An inner spin is reversed
    by a permutation of the lanes, and any other by going to another corner. Lanes in which the two spins are
    opposite get the coefficients of a zero angle.
    """
    lane_bits = sum(1 << spin >> 1 for spin in gate if spin < INNER)
    corner_bits = _corner_bits(gate)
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
    """Return the five kinds of block that a step needs, where `front` spins precede the first group."""
    head, middle = front + GROUP, INNER + GROUP
    # Column by column, so that a vector is shuffled once between two gates and not twice.
    pairs = [(first, second) for second in range(max(head, middle + GROUP)) for first in range(second)]

    def shape(stop: int, firsts: range, seconds: range) -> BlockShape:
        """Make the block on the spins below `stop` that has the gates from `firsts` to `seconds`."""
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
