"""Trotter steps (Eq. 15) on the native engine."""

from functools import cache
from typing import Any

import numpy as np
from numba.extending import overload

from spinkernel.compilation import compiled
from spinkernel.engines.native.blocks import (
    FRONT_WITH_GROUP,
    GROUP,
    HEAD,
    INNER,
    NEIGHBOURS,
    TWO_GROUPS,
    Shape,
    shapes,
)
from spinkernel.engines.native.lanes import Address, unrolled
from spinkernel.engines.native.threads import Worker, draw_tile, finish_tile, share_work
from spinkernel.engines.native.tiling import Tables, plan_step
from spinkernel.engines.sectors import bit_count, zeros


class NativeTrotter:
    """Applies the pairs' rotations by `angles[i, j]`, in the order (0, 1), (0, 2), …"""

    def __init__(self, angles: np.ndarray) -> None:
        self._plan = plan_step(len(angles))
        # A shear grows without bound towards half a turn.
        shears = bool(np.abs(angles).max() <= np.pi / 2)
        self._run = _steps_routine(self._plan.front, shears)
        forms = shapes(self._plan.front)
        factors = []
        for block in self._plan.blocks:
            spins = np.array([*range(INNER), *(INNER + bit for bit in block.bits)])
            first, second = spins[np.array(forms[block.shape].gates, int).reshape(-1, 2).T]
            factors.append(forms[block.shape].factors(angles[first, second], shears=shears).reshape(2, -1))
        width = max(rows.shape[1] for rows in factors)
        self._factors = zeros(2 * len(factors), width).reshape(-1, 2, width)
        for target, rows in zip(self._factors, factors, strict=True):
            target[:, : rows.shape[1]] = rows

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None:
        tables = self._plan.tables

        def prepare(rows: np.ndarray) -> Worker:
            def work(counters: np.ndarray) -> None:
                buffer = zeros(1, self._plan.buffer_size)[0]
                self._run(rows, parity, steps, tables, self._factors, buffer, counters)

            return work

        sweeps = steps * len(self._plan.blocks)
        share_work(prepare, states, sweeps=sweeps, tiles=tables.tile_offsets.shape[1])


def _apply_block(front: int, shears: bool, shape: int, arguments: tuple[Any, ...]) -> None:
    raise NotImplementedError("only compiled code can call this")


@overload(_apply_block, prefer_literal=True, inline="always", strict=False)
def _generate_blocks(front: Any, shears: Any, *_: Any) -> Any:
    def routine(shape: Shape) -> Any:
        def emit(
            source: Address, read: Any, target: Address, write: Any, corners: Address, factors: Address
        ) -> None:
            writing = corners + (1 << 2 * GROUP)
            shape.apply(source + read, corners, target + write, writing, factors, shears=shears.literal_value)

        return unrolled(emit)

    head, front_with_group, two_groups, neighbours, copy = map(routine, shapes(front.literal_value).values())

    def choose(front: int, shears: bool, shape: int, arguments: tuple[Any, ...]) -> None:
        if shape == HEAD:
            head(arguments)
        elif shape == FRONT_WITH_GROUP:
            front_with_group(arguments)
        elif shape == TWO_GROUPS:
            two_groups(arguments)
        elif shape == NEIGHBOURS:
            neighbours(arguments)
        else:
            copy(arguments)

    return choose


@cache
def _steps_routine(front: int, shears: bool) -> Any:
    """Only the variant that a spin count needs is compiled."""

    def run_steps(
        states: np.ndarray,
        parity: int,
        steps: int,
        tables: Tables,
        factors: np.ndarray,
        buffer: np.ndarray,
        counters: np.ndarray,
    ) -> None:
        passes, tiles = tables.tile_offsets.shape
        while True:
            number, tile = draw_tile(counters, tiles)
            row = number // (passes * steps)
            if row >= len(states):
                finish_tile(counters)
                return
            current = number % passes
            state = states[row, tables.tile_offsets[current, tile] :]
            tile_parity = (parity + bit_count(tile)) & 1
            first, last = tables.pass_starts[current], tables.pass_starts[current + 1] - 1
            for block in range(first, last + 1):
                source = state if block == first else buffer
                target = state if block == last else buffer
                shape, corners, sites = tables.block_shapes[block], tables.corners[block], tables.sites[block]
                for site in range(tables.site_counts[block]):
                    numbers = factors[block, tile_parity ^ sites[site, 2]]
                    arguments = (source, sites[site, 0], target, sites[site, 1], corners, numbers)
                    _apply_block(front, shears, shape, arguments)
            finish_tile(counters)

    # Numba names its cache files after the function.
    run_steps.__qualname__ = f"run_steps_{front}_{shears}"
    return compiled(run_steps)
