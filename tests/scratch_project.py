"""A project folder in which tests run the real workflow."""

import copy
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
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


@cache
def snakemake_server():
    """One for each process of pytest. It ends when that does, since its input is then closed."""
    command = [sys.executable, PROJECT / "tests/snakemake_server.py"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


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

    def arguments(self, *arguments):
        # In place of the profile's setting, so that every job is listed.
        return [*arguments, "--quiet", "host", "--cores", "2", "--snakefile", str(self.snakefile)]

    def command(self, *arguments):
        return [sys.executable, "-m", "snakemake", *self.arguments(*arguments)]

    def run(self, *arguments, succeeds=True):
        """Returns all that the run printed."""
        with tempfile.NamedTemporaryFile("r") as log:
            status, output = self.exit_status(arguments, log.name), log.read()
        assert (status == 0) == succeeds, output[-6000:]
        return output

    def exit_status(self, arguments, log):
        request = {"arguments": self.arguments(*arguments), "folder": str(self.folder), "log": log}
        server = snakemake_server()
        request["environment"] = dict(self.environment or os.environ)
        print(json.dumps(request), file=server.stdin, flush=True)
        return int(server.stdout.readline())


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
