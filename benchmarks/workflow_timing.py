"""Timed runs of the workflow on two cores, for this checkout and for one of another release."""

import argparse
import re
import resource
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[1]


class Timing(NamedTuple):
    started: float
    seconds: float
    cpu_seconds: float
    jobs: int

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.jobs} jobs"


class TimedProject:
    """A new project folder with the default config, whose workflow is that of `checkout`."""

    def __init__(self, folder, checkout=CHECKOUT):
        self.folder, self._run = Path(folder), Path(checkout, "run")
        self.raw_data, self.results = self.folder / "raw_data", self.folder / "results"
        subprocess.run([self._run, "spinkernel", "init", folder], check=True, capture_output=True)

    def run(self, *arguments):
        started, before = time.time(), resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [self._run, "snakemake", *arguments, "--cores", "2"]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        seconds, after = time.time() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        if result.returncode:
            raise SystemExit(result.stderr[-3000:])
        cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return Timing(started, seconds, cpu_seconds, len(re.findall(r"(?m)^Finished jobid", result.stderr)))


def parser_with_release(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--release", type=Path, help="a checkout of another release, which is timed too")
    return parser


def projects(folder, release):
    """Return a new project for this checkout, and one for the release if there is one, by their names."""
    checkouts = {"this checkout": CHECKOUT} | ({"the release": release.absolute()} if release else {})
    return {name: TimedProject(Path(folder, name), checkout) for name, checkout in checkouts.items()}
