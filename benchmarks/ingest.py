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
    write_acquisition,
)

from spinkernel import read_fids
from spinkernel.schedules.schedule_file import read_schedule

POINTS = 1024


def write(folder: Path, rows: int, vendor: str) -> None:
    """Two components at scattered angles, so that no two rows merge."""
    schedule = schedule_of(scattered(2, rows))[:rows]
    delay = 67.985 if vendor == "bruker" else 0
    fids = record(NEGATIVE, schedule, delay=delay, points=POINTS - int(delay))
    write_acquisition(folder, fids, schedule, vendor)


def measure(folder: Path) -> str:
    start = time.perf_counter()
    fids, schedule = read_fids(folder), read_schedule(folder / "schedule.csv")
    read = time.perf_counter()
    acquisition = ingested(fids, schedule)
    valued = time.perf_counter()
    kernel = fitted(acquisition)
    end = time.perf_counter()
    seconds = (read - start, valued - read, end - valued, end - start)
    return "".join(f"{part:9.2f}" for part in seconds) + f"{largest_error(kernel, NEGATIVE):9.4f}"


if __name__ == "__main__":
    print("Seconds on one thread. The first Bruker row includes the import of nmrglue.")
    print("vendor      FIDs     read   values      fit    total    error")
    for vendor in ("opencore", "bruker"):
        for rows in (4096, 40960):
            with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
                write(Path(folder), rows, vendor)
                print(f"{vendor:9}{rows:7}{measure(Path(folder))}", flush=True)
