"""Order one Trotter step into passes over the vector, each of which works on one cache-sized tile at a time.

Gates on different spins commute, so any order that keeps each spin's own gates in sequence is Eq. 15.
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
    shape: int
    bits: tuple[int, ...]


class Tables(NamedTuple):
    """Where compiled code finds each vector. Offsets count float64, and come as (read, write) pairs."""

    pass_starts: np.ndarray
    """The first block of each pass, then the number of blocks."""
    tile_offsets: np.ndarray
    """(pass, tile)"""
    block_shapes: np.ndarray
    corners: np.ndarray
    """(block, 2, corner)"""
    site_counts: np.ndarray
    sites: np.ndarray
    """(block, site, 3): the two offsets and the parity of each place in a tile where the block acts."""


class StepPlan(NamedTuple):
    front: int
    blocks: list[PlacedBlock]
    tables: Tables
    buffer_size: int


@cache
def plan_step(spins: int, *, shared: bool = False) -> StepPlan:
    """`shared` says that several threads work on one state."""
    front = INNER + (spins - INNER) % GROUP
    bits = spins - INNER
    groups = [tuple(range(start, start + GROUP)) for start in range(front - INNER, bits, GROUP)]
    passes = _passes(_blocks(front, groups), groups, bits, _tile_bits(bits, shared))
    blocks = [block for _, members in passes for block in members]
    tile_bits = len(passes[0][0])
    tables = Tables(
        pass_starts=np.cumsum([0] + [len(members) for _, members in passes]),
        tile_offsets=np.array(
            [_sums([LANES << b for b in range(bits) if b not in tile]) for tile, _ in passes]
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
                tables.corners[start + number, side, : 1 << len(block.bits)] = _sums(
                    [strides[b] for b in block.bits]
                )
                sites[:, side] = _sums([strides[bit] for bit in others])
            sites[:, 2] = np.bitwise_count(np.arange(len(sites))) & 1
    return StepPlan(front, blocks, tables, sum(padded) + LANES)


def _tile_bits(bits: int, shared: bool) -> int:
    if shared and _FEWEST_SHARED_BITS <= bits <= _TILE_BITS:
        return bits - 1
    # A tile that lacks only one group covers a step in three passes.
    return min(bits, max(_TILE_BITS, bits - GROUP), _LARGEST_TILE_BITS)


def _blocks(front: int, groups: list[tuple[int, ...]]) -> list[PlacedBlock]:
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
    """Each pass takes the tile in which most of the waiting blocks can act."""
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
            ((tile, _ready(blocks, set(tile))) for tile in tiles), key=lambda pair: len(pair[1])
        )
        passes.append((tile, _with_copies(members) if size < bits else members))
        blocks = [block for block in blocks if block not in members]
    return passes


def _with_copies(members: list[PlacedBlock]) -> list[PlacedBlock]:
    """A block on high bits would reach into the state in many places at once, all in one set of the cache."""
    copy = [PlacedBlock(COPY, _RUN)]
    return copy * (max(members[0].bits) >= 2 * GROUP) + members + copy * (max(members[-1].bits) >= 2 * GROUP)


def _ready(waiting: list[PlacedBlock], tile: set[int]) -> list[PlacedBlock]:
    ready, held_up = [], set[int]()
    for block in waiting:
        # −1 stands for the inner spins.
        spins = {*block.bits, -1} if block.shape in (HEAD, FRONT_WITH_GROUP) else set(block.bits)
        if tile.issuperset(block.bits) and held_up.isdisjoint(spins):
            ready.append(block)
        else:
            held_up |= spins
    return ready


def _sums(strides: list[int]) -> np.ndarray:
    """The offset of every setting of some bits, the first bit running fastest."""
    offsets = np.zeros(1, np.int64)
    for stride in strides:
        offsets = np.concatenate([offsets, offsets + stride])
    return offsets
