"""`snakemake ingest` on two cores: from one new 1-D part to its quality page, and with nothing to do."""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from acquisitions import NEGATIVE, grid, record, schedule_of, write_acquisition
from workflow_timing import parser_with_release, projects


def acquire(project, number):
    """A sweep of 64 phases in Bruker's format. The parts take N = 1 to 6 in turn."""
    schedule = schedule_of(grid(1, 180 / 64), 1 + number % 6, seed=number)
    fids = record(NEGATIVE, schedule, seed=number, points=256)
    write_acquisition(project.raw_data / f"run {number}", fids, schedule, "bruker")


parser = parser_with_release(__doc__)
parser.add_argument("--acquisitions", type=int, nargs="+", default=[6, 200], help="the sizes of the project")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    for name, project in projects(folder, options.release).items():
        present = 0
        for count in options.acquisitions:
            for number in range(present, count):
                acquire(project, number)
            print(f"{name}, up to {count} acquisitions: {project.run('ingest')}", flush=True)
            for _ in range(2):
                print(f"  nothing to do: {project.run('ingest')}")
            for number in range(count, present := count + 3):
                acquire(project, number)
                timing = project.run("ingest")
                (page,) = project.results.glob(f"quality/acquisitions/run-{number}-*.html")
                print(
                    f"  one new part: its page after {page.stat().st_mtime - timing.started:.1f} s; {timing}"
                )
