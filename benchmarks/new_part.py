"""`snakemake ingest` on two cores: from one new 1-D part to its quality page, and with nothing to do."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from acquisitions import NEGATIVE, grid, record, schedule_of, write_acquisition
from scratch_project import ScratchProject, default_config
from workflow_timing import timed


def acquire(project, number):
    """A sweep of 64 phases in Bruker's format. The parts take N = 1 to 6 in turn."""
    schedule = schedule_of(grid(1, 180 / 64), 1 + number % 6, seed=number)
    fids = record(NEGATIVE, schedule, seed=number, points=256)
    write_acquisition(project.raw_data / f"run {number}", fids, schedule, "bruker")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--acquisitions", type=int, nargs="+", default=[6, 200], help="the sizes of the project")

with tempfile.TemporaryDirectory() as folder:
    project, present = ScratchProject(folder, default_config()), 0
    for count in parser.parse_args().acquisitions:
        for number in range(present, count):
            acquire(project, number)
        timed(f"up to {count} acquisitions", project, "ingest")
        for _ in range(2):
            timed("  nothing to do", project, "ingest")
        for number in range(count, present := count + 3):
            acquire(project, number)
            timed("  one new part", project, "ingest")
