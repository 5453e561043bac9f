"""Cache tiling: order the blocks of one Trotter step into as few passes over the state as possible.

Gates on different spins commute, so any order that keeps each spin's own gates in sequence is Eq. 15.
`blocks` explains bits, groups and corners. A pass chooses some bits, and a tile is all vectors that differ
only in those. The pass applies every block that needs no other bits to one tile after another, in a buffer. A
block acts at several *sites* in a tile: one for each setting of the tile's other bits.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from spinkernel.engines.native.blocks import (
    COPY,
    FRONT_WITH_GROUP,
    GROUP,
    HEAD,
    INNER,
    NEIGHBOURS,
    TWO_GROUPS,
)
from spinkernel.engines.native.lanes import LANES

# 2¹³ vectors are 512 KiB, which stay in the second-level cache.
_TILE_BITS = 13
# A larger state gains more from fewer passes than a tile in the third level loses.
_LARGEST_TILE_BITS = 15
# From this size on, threads that share a state of one tile gain more than its further passes cost.
_FEWEST_SHARED_BITS = 12
# A tile is made of runs of adjacent vectors, which memory delivers well.
_RUN = tuple(range(GROUP))


class PlacedBlock(NamedTuple):
    """One block of a step: its kind, a key of `blocks.shapes`, and the state's bits on which it acts."""

    shape: int
    bits: tuple[int, ...]


class Tables(NamedTuple):
    """The offsets by which compiled code finds each vector.

    They count elements, and come in pairs, for reading and for writing, since either may be in the buffer.
    """

    pass_starts: np.ndarray
    """The index of the first block of each pass, and last the number of blocks."""
    tile_offsets: np.ndarray
    """(pass, tile): where each tile starts in the state."""
    block_shapes: np.ndarray
    """The kind of each block."""
    corners: np.ndarray
    """(block, 2, corner): the offsets of a block's vectors from its site."""
    site_counts: np.ndarray
    """How many sites each block has in a tile."""
    sites: np.ndarray
    """(block, site, 3): each site's two offsets within the tile, and the parity of its flips."""


class StepPlan(NamedTuple):
    """The plan of one step: the front's size, the blocks in order, their offsets, and the buffer's length."""

    front: int
    blocks: list[PlacedBlock]
    tables: Tables
    buffer_size: int


@cache
def plan_step(spins: int, *, shared: bool = False) -> StepPlan:
    """Plan a Trotter step for this many spins: its blocks of gates, their passes, and their offsets.

    `shared` says that several threads work on one state, which then needs more than one tile.
    """
    front = INNER + (spins - INNER) % GROUP
    bits = spins - INNER
    groups = [tuple(range(start, start + GROUP)) for start in range(front - INNER, bits, GROUP)]
    passes = _passes(_blocks(front, groups), groups, bits, _tile_bits(bits, shared))
    blocks = [block for _, members in passes for block in members]
    tile_bits = len(passes[0][0])
    tables = Tables(
        pass_starts=np.cumsum([0] + [len(members) for _, members in passes]),
        tile_offsets=np.array(
            [_offsets([LANES << b for b in range(bits) if b not in tile]) for tile, _ in passes]
        ),
        block_shapes=np.array([block.shape for block in blocks]),
        corners=np.zeros((len(blocks), 2, 1 << 2 * GROUP), np.int64),
        site_counts=np.array([1 << tile_bits - len(block.bits) for block in blocks]),
        sites=np.zeros((len(blocks), 1 << tile_bits - GROUP, 3), np.int64),
    )
    # Strides that are powers of two collide in cache, so the buffer's are slightly longer.
    padded = [LANES * ((1 << place) + (1 << place >> 6) + (1 << place >> 12)) for place in range(tile_bits)]
    for (tile, members), start in zip(passes, tables.pass_starts, strict=False):
        in_state, in_buffer = {bit: LANES << bit for bit in tile}, dict(zip(tile, padded, strict=True))
        for number, block in enumerate(members):
            # The first block of a pass fills the buffer and the last one empties it.
            layouts = [
                in_state if outside else in_buffer for outside in (number == 0, number == len(members) - 1)
            ]
            others = [bit for bit in tile if bit not in block.bits]
            sites = tables.sites[start + number, : 1 << len(others)]
            for side, strides in enumerate(layouts):
                tables.corners[start + number, side, : 1 << len(block.bits)] = _offsets(
                    [strides[b] for b in block.bits]
                )
                sites[:, side] = _offsets([strides[bit] for bit in others])
            sites[:, 2] = np.bitwise_count(np.arange(len(sites))) & 1
    return StepPlan(front, blocks, tables, sum(padded) + LANES)


def _tile_bits(bits: int, shared: bool) -> int:
    """Choose the number of bits in a tile, for a state of 2^bits vectors."""
    if shared and _FEWEST_SHARED_BITS <= bits <= _TILE_BITS:
        return bits - 1
    # A tile that lacks only one group covers a step in three passes.
    return min(bits, max(_TILE_BITS, bits - GROUP), _LARGEST_TILE_BITS)


def _blocks(front: int, groups: list[tuple[int, ...]]) -> list[PlacedBlock]:
    """List the blocks that hold each gate once, in an order that keeps each spin's gates in sequence.

    After the head, each group in turn is joined to the front and then to every earlier group.
    """
    front_bits = tuple(range(front - INNER))
    blocks = [PlacedBlock(HEAD, front_bits + groups[0])]
    for later in range(1, len(groups)):
        blocks.append(PlacedBlock(FRONT_WITH_GROUP, (front_bits or (0,)) + groups[later]))
        blocks += [
            PlacedBlock(NEIGHBOURS if g == later - 1 else TWO_GROUPS, groups[g] + groups[later])
            for g in range(later)
        ]
    return blocks


def _passes(
    blocks: list[PlacedBlock], groups: list[tuple[int, ...]], bits: int, size: int
) -> list[tuple[list[int], list[PlacedBlock]]]:
    """Group the blocks into passes, and return each pass's tile, as a list of bits, with its blocks.

    The choice is greedy: of all tiles of `size` bits, a pass takes the one in which most of the remaining
    blocks can act.
    """
    tiles = []
    for count in range(1, size // GROUP + 1):
        for chosen in combinations(groups, count):
            needed = set(_RUN).union(*chosen)
            if len(needed) <= size:
                spare = [bit for bit in range(bits) if bit not in needed]
                tiles.append(sorted([*needed, *spare[: size - len(needed)]]))
    passes = []
    while blocks:
        tile, members = max(
            ((tile, _ready_blocks(blocks, set(tile))) for tile in tiles), key=lambda pair: len(pair[1])
        )
        passes.append((tile, _with_copy_blocks(members) if size < bits else members))
        blocks = [block for block in blocks if block not in members]
    return passes


def _with_copy_blocks(members: list[PlacedBlock]) -> list[PlacedBlock]:
    """Add a plain copy into or out of the buffer, where a pass starts or ends with a block on high bits.

    Such a block would otherwise touch many places of the state that all fall into one set of the cache.
    """
    copy = [PlacedBlock(COPY, _RUN)]
    return copy * (max(members[0].bits) >= 2 * GROUP) + members + copy * (max(members[-1].bits) >= 2 * GROUP)


def _ready_blocks(waiting: list[PlacedBlock], tile: set[int]) -> list[PlacedBlock]:
    """Select the blocks that lie within the tile and share no spin with an earlier block that must wait."""
    ready, blocked = [], set[int]()
    for block in waiting:
        # −1 stands for the inner spins.
        spins = {*block.bits, -1} if block.shape in (HEAD, FRONT_WITH_GROUP) else set(block.bits)
        if tile.issuperset(block.bits) and blocked.isdisjoint(spins):
            ready.append(block)
        else:
            blocked |= spins
    return ready


def _offsets(strides: list[int]) -> np.ndarray:
    """Return the offset of every setting of some bits, given each bit's stride. The first runs fastest."""
    offsets = np.zeros(1, np.int64)
    for stride in strides:
        offsets = np.concatenate([offsets, offsets + stride])
    return offsets
