"""The default workflow on two cores: from nothing, beside one state on Qulacs, and then its re-runs."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from peers import best_seconds, qulacs_seconds
from workflow_timing import parser_with_release, projects

from spinkernel import SpinKernel, read_fids
from spinkernel.hamiltonian import random_couplings
from spinkernel.schedules.schedule import read_schedule

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from acquisitions import write_acquisition


def acquire(project, parts, numbers):
    """The virtual campaign's parts in turn, with further noise, as measured data."""
    for number in numbers:
        fids, schedule = parts[number % len(parts)]
        noise = np.random.default_rng(number).normal(0, fids.data[:, -20:].real.std(), (*fids.data.shape, 2))
        measured = replace(fids, data=fids.data + noise.view(complex)[..., 0], virtual=False)
        write_acquisition(project.raw_data / f"run {number}", measured, schedule, "bruker")


def run_all(name, *targets):
    timings = {checkout: project.run(*targets) for checkout, project in compared.items()}
    print(f"{name}:", "; ".join(f"{checkout} {timing}" for checkout, timing in timings.items()), flush=True)
    return timings["this checkout"].seconds


release = parser_with_release(__doc__).parse_args().release
with tempfile.TemporaryDirectory() as folder:
    # Compiling the engine is not part of a run's time.
    for project in projects(Path(folder, "compile"), release).values():
        project.run("simulation")
    compared = projects(folder, release)
    whole = run_all("from an empty results/")
    qulacs = qulacs_seconds(random_couplings(20), 0.001, 120)
    print(
        f"Qulacs, one state at τ = 0.12: {qulacs:.1f} s; the workflow takes {whole / qulacs:.2f} times that"
    )
    # Our own engine on Qulacs splits each pair's gate into three that Qulacs runs faster.
    tuned = best_seconds(lambda: SpinKernel(random_couplings(20), 0.12, 0.001, engine="qulacs").series(1), 1)
    print(f"With engine='qulacs': {tuned:.1f} s; the workflow takes {whole / tuned:.2f} times that")
    run_all("nothing to do")
    folders = sorted(compared["this checkout"].results.glob("virtual/acquisitions/*/*"))
    parts = [(read_fids(part), read_schedule(part / "schedule.csv")) for part in folders]
    for name, numbers in (
        ("a measured campaign arrives", range(len(parts))),
        ("one new 1-D acquisition", [len(parts)]),
        ("one new 2-D acquisition", [2 * len(parts) - 1]),
    ):
        for project in compared.values():
            acquire(project, parts, numbers)
        run_all(name)
