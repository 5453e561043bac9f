"""Trotter steps (Eq. 15) on the native engine: run the code of `blocks` in the order that `tiling` plans."""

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
    LARGEST_SHEAR_ANGLE,
    NEIGHBOURS,
    TWO_GROUPS,
    BlockShape,
    ScaleFactors,
    shapes,
)
from spinkernel.engines.native.lanes import Address, Vector, factors_for, unrolled
from spinkernel.engines.native.threads import Worker, claim_tile, finish_tile, share_work, thread_count
from spinkernel.engines.native.tiling import StepPlan, Tables, plan_step
from spinkernel.engines.sectors import bit_count, zeros

# The scale factors of the spins outside the opening block are kept in two tables, the first for this many.
_LOW_BITS = 8


class _Program(NamedTuple):
    """A step's plan, with all coefficients for one set of couplings."""

    plan: StepPlan
    factors: np.ndarray
    """(block, parity, number): the gates' coefficients, from `BlockShape.factors`."""
    low_scales: np.ndarray
    high_scales: np.ndarray
    """The scale factors of the first `_LOW_BITS` spins outside the opening block, and of the others."""


class NativeTrotter:
    """Trotter steps under Eq. 14, with the gates in the order (0, 1), (0, 2), …

    The gate of spins i and j rotates the amplitudes of ↑↑ and ↓↓ by `angles[i, j]`. Gates are applied as
    shears, unless an angle is too large for that.
    """

    def __init__(self, angles: np.ndarray) -> None:
        self._angles = angles
        self._scales = ScaleFactors(angles, INNER) if np.abs(angles).max() <= LARGEST_SHEAR_ANGLE else None
        self._programs: dict[bool, _Program] = {}

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None:
        """Evolve the rows of `states`, which have this parity, in place by this many steps."""
        shared = len(states) < thread_count()
        if shared not in self._programs:
            self._programs[shared] = self._program(plan_step(len(self._angles), shared=shared))
        plan, factors, low_scales, high_scales = self._programs[shared]
        factors = factors_for(states, factors)
        run = _steps_routine(plan.front, self._scales is not None)

        def prepare(rows: np.ndarray) -> Worker:
            """Return the worker that `share_work` runs on each thread of the team for these rows."""

            def work(counters: np.ndarray) -> None:
                """Allocate this thread's own buffer, and run the compiled loop until no tile is left."""
                buffer = zeros(1, plan.buffer_size, rows.dtype)[0]
                run(rows, parity, steps, plan.tables, factors, low_scales, high_scales, buffer, counters)

            return work

        share_work(prepare, states, sweeps=steps * len(plan.blocks), tiles=plan.tables.tile_offsets.shape[1])

    def _program(self, plan: StepPlan) -> _Program:
        """Compute the coefficients of every block of the plan, and the tables of scale factors.

        A block is a group of gates that act on the same few spins. Where gates are applied as shears, the
        first block of a step also multiplies each amplitude by one factor for each spin (`ScaleFactors`). The
        factors of the spins outside that block are split into two tables, since one would grow with the
        state.
        """
        kinds = shapes(plan.front)
        per_block = [
            kinds[shape].factors(self._angles, np.array([*range(INNER), *np.add(bits, INNER)]), self._scales)
            for shape, bits in plan.blocks
        ]
        width = max(rows.shape[1] for rows in per_block)
        # (block, parity, coefficient), padded with zeros to the longest block.
        factors = zeros(2 * len(per_block), width).reshape(-1, 2, width)
        for target, rows in zip(factors, per_block, strict=True):
            target[:, : rows.shape[1]] = rows
        outside = np.arange(plan.front + GROUP, len(self._angles))
        low, high = (
            np.ones(1 << len(spins)) if self._scales is None else self._scales.table(spins)
            for spins in (outside[:_LOW_BITS], outside[_LOW_BITS:])
        )
        return _Program(plan, factors, low, high)


def _apply_block(front: int, shears: bool, shape: int, arguments: tuple[Any, ...]) -> None:
    """Apply the block of kind `shape` at one site. `_generate_blocks` supplies the body to Numba."""
    raise NotImplementedError("only compiled code can call this")


@overload(_apply_block, prefer_literal=True, inline="always", strict=False)
def _generate_blocks(front: Any, shears: Any, *_: Any) -> Any:
    """Generate the code of all five kinds of block, and a function that branches to one of them.

    Numba calls this at compile time, when `front` and `shears` are constants.
    """

    def routine(shape: BlockShape) -> Any:
        """Make the intrinsic that applies one kind of block at one site."""

        def emit(
            source: Address,
            read: Any,
            target: Address,
            write: Any,
            corners: Address,
            factors: Address,
            scale: Vector,
        ) -> None:
            """Emit the block for the site at `source[read]` and `target[write]`.

            `corners` is the block's two tables of offsets: for reading, and after it for writing.
            """
            writing = corners + (1 << 2 * GROUP)
            shape.apply(
                source + read, corners, target + write, writing, factors, scale, shears=shears.literal_value
            )

        return unrolled(emit)

    head, front_with_group, two_groups, neighbours, copy = map(routine, shapes(front.literal_value).values())

    def choose(front: int, shears: bool, shape: int, arguments: tuple[Any, ...]) -> None:
        """Run the code of the kind `shape`, which is known only at run time."""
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
    """Return the compiled main loop for this size of the front, with shears or with plain rotations."""

    def run_steps(
        states: np.ndarray,
        parity: int,
        steps: int,
        tables: Tables,
        factors: np.ndarray,
        low_scales: np.ndarray,
        high_scales: np.ndarray,
        buffer: np.ndarray,
        counters: np.ndarray,
    ) -> None:
        """Claim tiles until all rows have had their steps, and apply the pass's blocks to each tile.

        The first block of a pass reads the state, and the last one writes it. The others work in this
        thread's `buffer`. `_Program` describes the tables.
        """
        passes, tiles = tables.tile_offsets.shape
        while True:
            number, tile = claim_tile(counters, tiles)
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
                    scale = 1.0
                    if shape == HEAD:
                        # An entry's number leaves spin 0 out.
                        outside = (start + sites[site, 0]) >> (front + GROUP - 1)
                        scale = low_scales[outside % (1 << _LOW_BITS)] * high_scales[outside >> _LOW_BITS]
                    arguments = (source, sites[site, 0], target, sites[site, 1], corners, numbers, scale)
                    _apply_block(front, shears, shape, arguments)
            finish_tile(counters)

    # Numba names its cache files after the function.
    run_steps.__qualname__ = f"run_steps_{front}_{shears}"
    return compiled(run_steps)
