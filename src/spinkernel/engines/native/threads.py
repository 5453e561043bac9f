"""Share the work on a batch of vectors between threads.

Numba's parallel loops make all threads meet after each loop, which stalls on a busy machine, and are unsafe
after a fork. Here plain threads draw numbered tiles, and wait only for tiles that are really in hand.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from llvmlite import ir

from spinkernel.compilation import compiled
from spinkernel.engines.native.lanes import Address, declared, unrolled

# Amplitude updates, below which starting a thread costs more than it saves.
_WORTH_A_THREAD = 2**20
# Amplitude updates that take a few tenths of a second. Compiled code cannot hear Ctrl-C, so longer work is
# left to other threads while the calling one listens.
_LONGEST_UNINTERRUPTED = 2**29
# A count of tiles that lies past the end of any work.
_PAST_THE_END = 2**61
# The counters of tiles drawn and finished lie on different cache lines.
_FINISHED = 16

Worker = Callable[[np.ndarray], None]


def thread_count() -> int:
    """The CPUs that this process may use. Snakemake and joblib limit them through these variables."""
    limits = [os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS")]
    given = [int(limit) for limit in limits if limit.isdigit() and int(limit) > 0]
    return min([numba.config.NUMBA_DEFAULT_NUM_THREADS, *given])


def share_work(
    prepare: Callable[[np.ndarray], Worker], states: np.ndarray, *, sweeps: int, tiles: int
) -> None:
    """`prepare(rows)` gives a worker, which every thread of a team calls with the team's counters.

    Whole vectors are dealt out evenly. Each one left over is split between threads, `tiles` of them at most.
    """
    threads = max(1, min(thread_count(), states.size * sweeps // _WORTH_A_THREAD))
    listens = states.size * sweeps > _LONGEST_UNINTERRUPTED
    if threads == 1 and not listens:
        prepare(states)(_counters())
        return
    dealt = len(states) if tiles == 1 else len(states) - len(states) % threads
    with ThreadPoolExecutor(threads) as pool:

        def run(jobs: list[tuple[Worker, np.ndarray]]) -> None:
            try:
                others = [pool.submit(*job) for job in (jobs if listens else jobs[1:])]
                if not listens:
                    jobs[0][0](jobs[0][1])
                for other in others:
                    other.result()
            except BaseException:
                for _, counters in jobs:
                    counters[0], counters[_FINISHED] = _PAST_THE_END, 2 * _PAST_THE_END
                raise

        if dealt:
            run(
                [(prepare(rows), _counters()) for rows in np.array_split(states[:dealt], min(threads, dealt))]
            )
        if dealt < len(states):
            teams = np.array_split(states[dealt:], min(len(states) - dealt, -(-threads // tiles)))
            size = min(tiles, threads // len(teams))
            run([job for rows in teams for job in [(prepare(rows), _counters())] * size])


def _counters() -> np.ndarray:
    return np.zeros(2 * _FINISHED, np.int64)


@unrolled
def _increment(counters: Address, which: ir.Value) -> ir.Value:
    return counters.builder.atomic_rmw("add", (counters + which).pointer, ir.IntType(64)(1), "acq_rel")


@unrolled
def _finished(counters: Address) -> ir.Value:
    return counters.builder.load_atomic((counters + _FINISHED).pointer, "acquire", 8)


@unrolled
def _yield_cpu(counters: Address) -> None:
    """Let another thread run on this CPU, such as the one that is waited for."""
    builder = counters.builder
    builder.call(declared(builder, "sched_yield", ir.FunctionType(ir.IntType(32), [])), [])


@compiled
def draw_tile(counters: np.ndarray, tiles_per_pass: int) -> tuple[int, int]:
    """The next pass and tile, once all earlier passes are complete. Call `finish_tile` after every draw."""
    number, tile = divmod(_increment((counters, 0)), tiles_per_pass)
    while _finished((counters,)) < number * tiles_per_pass:
        _yield_cpu((counters,))
    return number, tile


@compiled
def finish_tile(counters: np.ndarray) -> None:
    _increment((counters, _FINISHED))
