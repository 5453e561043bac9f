"""The default workflow on two cores: from nothing, beside one state on Qulacs, and then its re-runs."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from peers import best_seconds, qulacs_seconds

from spinkernel import SpinKernel, read_fids
from spinkernel.hamiltonian import random_couplings
from spinkernel.schedules.schedule import read_schedule

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from acquisitions import write_acquisition
from scratch_project import ScratchProject, default_config
from workflow_timing import timed


def acquire(project, parts, numbers):
    """The virtual campaign's parts in turn, with further noise, as measured data."""
    for number in numbers:
        fids, schedule = parts[number % len(parts)]
        noise = np.random.default_rng(number).normal(0, fids.data[:, -20:].real.std(), (*fids.data.shape, 2))
        measured = replace(fids, data=fids.data + noise.view(complex)[..., 0], virtual=False)
        write_acquisition(project.raw_data / f"run {number}", measured, schedule, "bruker")


with tempfile.TemporaryDirectory() as folder:
    ScratchProject(Path(folder, "compile"), default_config()).run("simulation")
    project = ScratchProject(Path(folder, "project"), default_config())
    whole = timed("from an empty results/", project)
    qulacs = qulacs_seconds(random_couplings(20), 0.001, 120)
    print(
        f"Qulacs, one state at τ = 0.12: {qulacs:.1f} s; the workflow takes {whole / qulacs:.2f} times that"
    )
    # Our own engine on Qulacs splits each pair's gate into three that Qulacs runs faster.
    tuned = best_seconds(lambda: SpinKernel(random_couplings(20), 0.12, 0.001, engine="qulacs").series(1), 1)
    print(f"With engine='qulacs': {tuned:.1f} s; the workflow takes {whole / tuned:.2f} times that")
    print(f"nothing to do: {best_seconds(project.run, 3):.1f} s")
    folders = sorted(project.results.glob("virtual/acquisitions/*/*"))
    parts = [(read_fids(part), read_schedule(part / "schedule.csv")) for part in folders]
    acquire(project, parts, range(len(parts)))
    timed("a measured campaign arrives", project)
    for number, kind in ((len(parts), "1-D"), (2 * len(parts) - 1, "2-D")):
        acquire(project, parts, [number])
        timed(f"one new {kind} acquisition", project)
