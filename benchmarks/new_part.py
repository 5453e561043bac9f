"""`snakemake ingest` on two cores: from one new 1-D part to its quality page, and with nothing to do."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from acquisitions import NEGATIVE, grid, record, schedule_of, write_acquisition
from scratch_project import ScratchProject, default_config
from workflow_timing import timed


def acquire(study, number):
    """A sweep of 64 phases in Bruker's format. The parts take N = 1 to 6 in turn."""
    schedule = schedule_of(grid(1, 180 / 64), 1 + number % 6, seed=number)
    fids = record(NEGATIVE, schedule, seed=number, points=256)
    write_acquisition(study.raw_data / f"run {number}", fids, schedule, "bruker")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--acquisitions", type=int, nargs="+", default=[6, 200], help="the sizes of the project")

with tempfile.TemporaryDirectory() as folder:
    study, present = ScratchProject(folder, default_config()), 0
    for count in parser.parse_args().acquisitions:
        for number in range(present, count):
            acquire(study, number)
        timed(f"up to {count} acquisitions", study, "ingest")
        for _ in range(2):
            timed("  nothing to do", study, "ingest")
        for number in range(count, present := count + 3):
            acquire(study, number)
            timed("  one new part", study, "ingest")
