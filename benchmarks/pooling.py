"""Time the fit of one kernel to 30, 100 and 300 runs, and measure its memory. Both should grow in proportion.

Every run has a gain, drift and shift of its own, and every fifth has one weak FID. To time another
release, start this file with the `run` of that release's checkout.
"""

import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import spinkernel

sys.path.insert(0, str(Path(spinkernel.__file__).parents[2] / "tests"))

from acquisitions import fitted, grid, ingested, largest_error, record, schedule_of, wave_kernel

TRUTH = wave_kernel({order: np.exp(-(order**2) / 60) for order in range(-40, 41, 2)})


def run(seed: int):
    schedule, shift_deg = schedule_of(grid(1, 2.8125), seed=seed), np.random.default_rng(seed).normal()
    fids = record(lambda x, y: TRUTH(x - shift_deg * (schedule.cycles[:, None] > 0), y), schedule, seed=seed)
    if seed % 5 == 0:
        fids.data[np.flatnonzero(schedule.is_echo)[2]] *= 0.75
    return ingested(fids, schedule, f"run{seed}")


if __name__ == "__main__":
    counts = [int(count) for count in sys.argv[1:]] or [30, 100, 300]
    with threadpool_limits(1):
        runs = [run(seed) for seed in range(max(counts))]
        print("runs  CPU seconds  peak MB  largest error  stated")
        for count in counts:
            start = time.process_time()
            kernel = fitted(*runs[:count])
            seconds = time.process_time() - start
            # Tracing slows the fit, so the memory comes from a second one.
            tracemalloc.start()
            fitted(*runs[:count])
            megabytes = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            error, stated = largest_error(kernel, TRUTH), kernel.settings["worst_error"]
            print(f"{count:4}{seconds:13.2f}{megabytes:9.0f}{error:15.5f}{stated:8.5f}", flush=True)
