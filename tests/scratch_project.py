"""A project folder in which tests run the real workflow."""

import copy
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import yaml
from snakemake.utils import update_config

from spinkernel import load_kernel
from spinkernel.study.project import create_project

PROJECT = Path(__file__).parents[1]


def merged(*configs):
    result = {}
    for config in configs:
        update_config(result, copy.deepcopy(config))
    return result


def read_configs(paths):
    return merged(*(yaml.safe_load(path.read_bytes()) for path in sorted(paths)))


def default_config():
    return read_configs([PROJECT / "config.yaml"])


def small_config():
    return read_configs(PROJECT.glob("tests/small_configs/*.yaml"))


class ScratchProject:
    """Starts from the small config, with `changes` on top."""

    def __init__(self, folder, changes=None, *, checkout=PROJECT, environment=None):
        self.folder = Path(folder)
        self.raw_data = self.folder / "raw_data"
        self.results = self.folder / "results"
        self.checkout = checkout
        self.snakefile = checkout / "Snakefile"
        self.environment = environment
        self.config = small_config()
        self.raw_data.mkdir(parents=True, exist_ok=True)
        self.configure(changes or {})

    def configure(self, changes):
        self.config = merged(self.config, changes)
        (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config))

    def add_rules(self, text):
        """Run from now on as a folder from `spinkernel init`, with this text at the end of its Snakefile."""
        self.snakefile = self.folder / "Snakefile"
        self.snakefile.unlink(missing_ok=True)
        list(create_project(self.folder))
        self.snakefile.write_text(f"{self.snakefile.read_text()}\n{text}")

    def command(self, *arguments):
        # In place of the profile's setting, so that every job is listed.
        options = ["--quiet", "host", "--cores", "2", "--snakefile", str(self.snakefile)]
        return [sys.executable, "-m", "snakemake", *arguments, *options]

    def run(self, *arguments, succeeds=True):
        """Returns all that the run printed."""
        result = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (result.returncode == 0) == succeeds, result.stdout[-6000:]
        return result.stdout


def jobs_in(output):
    """How many jobs of each rule a run started, or a dry run planned."""
    return Counter(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, flags=re.MULTILINE))


def virtual_errors(project, name):
    """How far a kernel that was fitted to virtual FIDs is from their model, at random angles."""
    fitted, model = (
        load_kernel(project.results / folder / name) for folder in ("kernels/virtual", "virtual/model")
    )
    angles = np.random.default_rng(0).uniform(-np.pi / 2, np.pi / 2, (300, model.components))
    assert fitted.source == "virtual"
    assert model(angles).min() < 0.3
    return np.abs(fitted(angles) - model(angles))
