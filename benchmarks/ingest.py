"""Time the ingest of 4,096 and 40,960 FIDs of 1,024 points, from files to a kernel."""

import sys
import tempfile
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from acquisitions import (
    NEGATIVE,
    fitted,
    ingested,
    largest_error,
    record,
    scattered,
    schedule_of,
    spin_kernel,
    write_acquisition,
)

from spinkernel import read_fids
from spinkernel.schedules.schedule import read_schedule

POINTS = 1024
FOUR_SPINS = spin_kernel(spins=4, tau=1.2)


def sharp(forward, backward):
    """A power of a kernel is one too. This one takes about as many terms as adamantane's at N = 3."""
    return FOUR_SPINS(forward, backward) ** 12


def write(folder: Path, truth, rows: int, vendor: str) -> None:
    """Two components at scattered angles, so that no two rows merge."""
    schedule = schedule_of(scattered(2, rows))[:rows]
    delay = 67.985 if vendor == "bruker" else 0
    fids = record(truth, schedule, delay=delay, points=POINTS - int(delay))
    write_acquisition(folder, fids, schedule, vendor)


def measure(folder: Path, truth) -> str:
    start = time.process_time()
    fids, schedule = read_fids(folder), read_schedule(folder / "schedule.csv")
    read = time.process_time()
    acquisition = ingested(fids, schedule)
    valued = time.process_time()
    kernel = fitted(acquisition)
    end = time.process_time()
    seconds = (read - start, valued - read, end - valued, end - start)
    return "".join(f"{part:9.2f}" for part in seconds) + f"{largest_error(kernel, truth):9.4f}"


if __name__ == "__main__":
    print("CPU seconds on one thread.")
    print("kernel  vendor      FIDs     read   values      fit    total    error")
    for name, truth, vendor in (
        ("broad", NEGATIVE, "opencore"),
        ("broad", NEGATIVE, "bruker"),
        ("sharp", sharp, "opencore"),
    ):
        for rows in (4096, 40960):
            with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
                write(Path(folder), truth, rows, vendor)
                print(f"{name:8}{vendor:9}{rows:7}{measure(Path(folder), truth)}", flush=True)
