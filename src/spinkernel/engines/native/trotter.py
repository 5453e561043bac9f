"""Trotter steps (Eq. 15) on the native engine."""

from functools import cache
from typing import Any, NamedTuple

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
    BlockShape,
    shapes,
)
from spinkernel.engines.native.lanes import Address, Vector, factors_for, unrolled
from spinkernel.engines.native.shears import LARGEST_SHEAR_ANGLE, Stretches
from spinkernel.engines.native.threads import Worker, draw_tile, finish_tile, share_work, thread_count
from spinkernel.engines.native.tiling import StepPlan, Tables, plan_step
from spinkernel.engines.sectors import bit_count, zeros

# The stretch of the spins outside the opening block is the product of two tables, the first for this many.
_LOW_BITS = 8


class _Program(NamedTuple):
    plan: StepPlan
    factors: np.ndarray
    """(block, parity, number)"""
    low_stretches: np.ndarray
    high_stretches: np.ndarray


class NativeTrotter:
    """Applies the pairs' rotations by `angles[i, j]`, in the order (0, 1), (0, 2), …"""

    def __init__(self, angles: np.ndarray) -> None:
        self._angles = angles
        self._stretches = Stretches(angles, INNER) if np.abs(angles).max() <= LARGEST_SHEAR_ANGLE else None
        self._programs: dict[bool, _Program] = {}

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None:
        shared = len(states) < thread_count()
        if shared not in self._programs:
            self._programs[shared] = self._program(plan_step(len(self._angles), shared=shared))
        plan, factors, low_stretches, high_stretches = self._programs[shared]
        factors = factors_for(states, factors)
        run = _steps_routine(plan.front, self._stretches is not None)

        def prepare(rows: np.ndarray) -> Worker:
            def work(counters: np.ndarray) -> None:
                buffer = zeros(1, plan.buffer_size, rows.dtype)[0]
                run(
                    rows, parity, steps, plan.tables, factors, low_stretches, high_stretches, buffer, counters
                )

            return work

        share_work(prepare, states, sweeps=steps * len(plan.blocks), tiles=plan.tables.tile_offsets.shape[1])

    def _program(self, plan: StepPlan) -> _Program:
        forms = shapes(plan.front)
        per_block = [
            forms[shape].factors(
                self._angles, np.array([*range(INNER), *np.add(bits, INNER)]), self._stretches
            )
            for shape, bits in plan.blocks
        ]
        width = max(rows.shape[1] for rows in per_block)
        factors = zeros(2 * len(per_block), width).reshape(-1, 2, width)
        for target, rows in zip(factors, per_block, strict=True):
            target[:, : rows.shape[1]] = rows
        outside = np.arange(plan.front + GROUP, len(self._angles))
        low, high = (
            np.ones(1 << len(spins)) if self._stretches is None else self._stretches.table(spins)
            for spins in (outside[:_LOW_BITS], outside[_LOW_BITS:])
        )
        return _Program(plan, factors, low, high)


def _apply_block(front: int, shears: bool, shape: int, arguments: tuple[Any, ...]) -> None:
    raise NotImplementedError("only compiled code can call this")


@overload(_apply_block, prefer_literal=True, inline="always", strict=False)
def _generate_blocks(front: Any, shears: Any, *_: Any) -> Any:
    def routine(shape: BlockShape) -> Any:
        def emit(
            source: Address,
            read: Any,
            target: Address,
            write: Any,
            corners: Address,
            factors: Address,
            stretch: Vector,
        ) -> None:
            writing = corners + (1 << 2 * GROUP)
            shape.apply(
                source + read, corners, target + write, writing, factors, stretch, shears=shears.literal_value
            )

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
        low_stretches: np.ndarray,
        high_stretches: np.ndarray,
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
            start = tables.tile_offsets[current, tile]
            state = states[row, start:]
            tile_parity = (parity + bit_count(tile)) & 1
            first, last = tables.pass_starts[current], tables.pass_starts[current + 1] - 1
            for block in range(first, last + 1):
                source = state if block == first else buffer
                target = state if block == last else buffer
                shape, corners, sites = tables.block_shapes[block], tables.corners[block], tables.sites[block]
                for site in range(tables.site_counts[block]):
                    numbers = factors[block, tile_parity ^ sites[site, 2]]
                    stretch = 1.0
                    if shape == HEAD:
                        # An entry's number leaves spin 0 out.
                        outside = (start + sites[site, 0]) >> (front + GROUP - 1)
                        stretch = (
                            low_stretches[outside % (1 << _LOW_BITS)] * high_stretches[outside >> _LOW_BITS]
                        )
                    arguments = (source, sites[site, 0], target, sites[site, 1], corners, numbers, stretch)
                    _apply_block(front, shears, shape, arguments)
            finish_tile(counters)

    # Numba names its cache files after the function.
    run_steps.__qualname__ = f"run_steps_{front}_{shears}"
    return compiled(run_steps)
