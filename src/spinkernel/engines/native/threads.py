"""Share the work on a batch of states between threads.

Numba's parallel loops make all threads meet after each loop, which stalls on a busy machine, and are unsafe
after a fork. Here plain threads claim tiles from an atomic counter, and wait only for tiles that another
thread is really working on.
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
# Amplitude updates that take a few tenths of a second. Ctrl-C cannot interrupt compiled code, so longer work
# runs on other threads, while the calling one stays free to handle the signal.
_LONGEST_UNINTERRUPTED = 2**29
# A count of tiles that lies past the end of any work.
_PAST_THE_END = 2**61
# counters[0] counts the tiles claimed, and counters[_FINISHED] those finished, on another cache line.
_FINISHED = 16

Worker = Callable[[np.ndarray], None]


def thread_count() -> int:
    """Count the CPUs that this process may use. Snakemake and joblib limit them through variables."""
    limits = [os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS")]
    given = [int(limit) for limit in limits if limit.isdigit() and int(limit) > 0]
    return min([numba.config.NUMBA_DEFAULT_NUM_THREADS, *given])


def share_work(
    prepare: Callable[[np.ndarray], Worker], states: np.ndarray, *, sweeps: int, tiles: int
) -> None:
    """Run a compiled routine on all rows of `states`, on as many threads as are worth starting.

    First each thread gets an equal number of whole rows. The rows that are left over go to teams of threads,
    whose members share the tiles of each row.

    Args:
        prepare: takes some rows and returns their worker. Every thread of a team calls that worker with the
            team's counters, which it passes to `claim_tile` and `finish_tile`.
        states: the rows to evolve in place.
        sweeps: about how often each amplitude is updated, as a measure of the work.
        tiles: the number of tiles in a row, which is the largest useful team.
    """
    threads = max(1, min(thread_count(), states.size * sweeps // _WORTH_A_THREAD))
    keep_responsive = states.size * sweeps > _LONGEST_UNINTERRUPTED
    if threads == 1 and not keep_responsive:
        prepare(states)(_counters())
        return
    unshared = len(states) if tiles == 1 else len(states) - len(states) % threads
    with ThreadPoolExecutor(threads) as pool:

        def run(jobs: list[tuple[Worker, np.ndarray]]) -> None:
            """Run each worker on its own thread, and stop them all on an error or Ctrl-C."""
            try:
                others = [pool.submit(*job) for job in (jobs if keep_responsive else jobs[1:])]
                if not keep_responsive:
                    jobs[0][0](jobs[0][1])
                for other in others:
                    other.result()
            except BaseException:
                # Every worker's next claim then lies past the end, so that it returns without waiting.
                for _, counters in jobs:
                    counters[0], counters[_FINISHED] = _PAST_THE_END, 2 * _PAST_THE_END
                raise

        if unshared:
            run(
                [
                    (prepare(rows), _counters())
                    for rows in np.array_split(states[:unshared], min(threads, unshared))
                ]
            )
        if unshared < len(states):
            teams = np.array_split(states[unshared:], min(len(states) - unshared, -(-threads // tiles)))
            size = min(tiles, threads // len(teams))
            run([job for rows in teams for job in [(prepare(rows), _counters())] * size])


def _counters() -> np.ndarray:
    """Make a team's counters of the tiles claimed and finished."""
    return np.zeros(2 * _FINISHED, np.int64)


@unrolled
def _increment(counters: Address, which: ir.Value) -> ir.Value:
    """Add 1 to a counter atomically, and return its value before that."""
    return counters.builder.atomic_rmw("add", (counters + which).pointer, ir.IntType(64)(1), "acq_rel")


@unrolled
def _finished(counters: Address) -> ir.Value:
    """Read the count of finished tiles atomically."""
    return counters.builder.load_atomic((counters + _FINISHED).pointer, "acquire", 8)


@unrolled
def _yield_cpu(counters: Address) -> None:
    """Let another thread run on this CPU, such as the one that is waited for."""
    builder = counters.builder
    builder.call(declared(builder, "sched_yield", ir.FunctionType(ir.IntType(32), [])), [])


@compiled
def claim_tile(counters: np.ndarray, tiles_per_pass: int) -> tuple[int, int]:
    """Claim the next tile, wait until all earlier passes are complete, and return (pass, tile).

    Call `finish_tile` after every claim, also after one that lies past the end of the work.
    """
    number, tile = divmod(_increment((counters, 0)), tiles_per_pass)
    while _finished((counters,)) < number * tiles_per_pass:
        _yield_cpu((counters,))
    return number, tile


@compiled
def finish_tile(counters: np.ndarray) -> None:
    """Count a claimed tile as finished, which may release threads that wait for its pass."""
    _increment((counters, _FINISHED))
