"""Each user action at its usual size and at ten times that, through the library and through the workflow.

Times are CPU seconds. The library runs on one thread, and its imports are left out.
"""

import argparse
import io
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1
from threadpoolctl import threadpool_limits
from workflow_timing import TimedProject

from spinkernel import SpinCounting, SpinRegressor, count_spins
from spinkernel.schedules.schedule import Schedule, write_schedule

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from acquisitions import record, wave_kernel, write_acquisition

TRUTH = wave_kernel({order: np.exp(-(order**2) / 60) for order in range(-40, 41, 2)})


def write_sweeps(folder, factor, kind):
    """Ten values of N with 128 phases each, as Bruker's FIDs, the same with two regions, or integrals."""
    phases = np.tile(np.linspace(0, 360, 128 * factor, endpoint=False), 10)[:, None]
    schedule = Schedule(np.repeat(np.arange(1, 11), 128 * factor), phases, 0 * phases)
    folder.mkdir(parents=True)
    if kind == "integrals":
        noise = np.random.default_rng(0).normal(0, 0.003, len(phases))
        write_schedule(folder / "schedule.csv", replace(schedule, values=TRUTH(phases, 0 * phases) + noise))
        return folder
    fids = record(TRUTH, schedule, points=256)
    if kind == "regions":
        fids = replace(fids, data=fids.data * np.cos(2 * np.pi * 50e3 * fids.dwell_s * np.arange(256)))
        (folder / "regions.csv").write_text("name,from_khz,to_khz\nA,20,80\nB,-80,-20\n")
    return write_acquisition(folder, fids, schedule, "bruker")


def table(factor):
    X, y = make_friedman1(500 * factor, noise=1, random_state=1)
    return pd.DataFrame(X).add_prefix("x"), y


def cpu_seconds(work):
    start = time.process_time()
    with threadpool_limits(1):
        work()
    return time.process_time() - start


def library(folder, factor):
    for kind in ("FIDs", "regions", "integrals"):
        data = write_sweeps(folder / kind, factor, kind)
        yield f"count_spins, {kind}", cpu_seconds(lambda data=data: count_spins(data))
    counting = SpinCounting.from_folder(folder / "FIDs")
    yield "SpinCounting, spectra and sweeps", cpu_seconds(lambda: (counting.spectra, counting.sweeps))
    plots = (counting.plot_quality, counting.plot_growth)
    yield "SpinCounting, both plots", cpu_seconds(lambda: [plot().savefig(io.BytesIO()) for plot in plots])
    (X, y), model = table(factor), SpinRegressor()
    rows = np.arange(len(y))
    for name, values in (("sample_weight", 1 + rows % 3), ("groups", rows // 5), ("times", rows)):
        yield f"SpinRegressor.fit, {name}", cpu_seconds(lambda given={name: values}: model.fit(X, y, **given))
    yield "SpinRegressor.predict, with errors", cpu_seconds(lambda: model.predict(X, return_std=True))


def workflow(folder, factor):
    for kind in ("FIDs", "regions", "integrals"):
        project = TimedProject(folder / kind)
        write_sweeps(project.raw_data / "run", factor, kind)
        yield f"ingest, {kind}", project.run("ingest").cpu_seconds
    project, (X, y) = TimedProject(folder / "table"), table(factor)
    X.assign(y=y, day=pd.date_range("2000-01-01", periods=len(y))).to_csv(
        project.folder / "t.csv", index=False
    )
    named = "own_data={file: t.csv, target: y, task: regression}"
    yield "own_data, a time series", project.run("own_data", "--config", named).cpu_seconds
    # The kernels are made first, so that only the datasets, Gram matrices, fits and verdicts are timed.
    project, draws = TimedProject(folder / "draws"), ("--config", f"datasets={{draws: {20 * factor}}}")
    project.run("tables", "--until", "accept_kernel", "simulate_kernel")
    yield "tables, draws of the datasets", project.run("tables", *draws).cpu_seconds


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("interfaces", nargs="*", default=["library", "workflow"])
print("| Action | Usual size | Ten times | Ratio |")
for interface in parser.parse_args().interfaces:
    measure = {"library": library, "workflow": workflow}[interface]
    with tempfile.TemporaryDirectory() as scratch:
        if measure is library:
            list(library(Path(scratch, "imports"), 1))
        usual, large = (dict(measure(Path(scratch, str(factor)), factor)) for factor in (1, 10))
    for name, seconds in usual.items():
        print(f"| {name} | {seconds:.2f} | {large[name]:.2f} | {large[name] / seconds:.1f} |", flush=True)
