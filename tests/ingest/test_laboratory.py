"""Acquisitions from generators that share no code with the fit."""

import importlib
import os
from pathlib import Path

import numpy as np
import pytest
from acquisitions import fitted, ingested

from spinkernel.errors import InputError
from spinkernel.ingest.projection.values import tabulated_values
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

LAB = os.environ.get("SPINKERNEL_LAB")
needs_lab = pytest.mark.skipif(not LAB, reason="SPINKERNEL_LAB does not name the folder of imperfect.py")


def imported(folder, name):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setattr("sys.dont_write_bytecode", True)
        return importlib.import_module(name)


def outcome(case, size):
    acquisitions = []
    for number, (rows, data, *changes) in enumerate(case.runs):
        schedule = Schedule(rows[:, 0].astype(int), *np.hsplit(rows[:, 1:], 2))
        fids = Fids(data, 2e-6, dict(*changes).get("SFO1", 400.281), 4)
        acquisitions.append(ingested(fids, schedule, f"run{number}"))
    try:
        kernel = fitted(*acquisitions, cycles=case.cycles)
    except InputError:
        return "withheld"
    if kernel.incomplete:
        return "withheld"
    if np.abs(kernel(*np.hsplit(np.radians(case.pairs_deg), 2)).diagonal() - case.truth).max() > case.within:
        return "wrong"
    if size and abs(kernel.settings["cluster_size"] - size) > min(
        size / 10, 3 * kernel.settings["cluster_size_error"]
    ):
        return "wrong cluster size"
    return "right"


def unexpected_outcomes(cases, size=None):
    outcomes = {name: outcome(case, size) for name, case in cases.items()}
    return {name: found for name, found in outcomes.items() if found not in cases[name].outcome.split(" or ")}


@needs_lab
@pytest.mark.slow
def test_the_imperfect_cases_end_as_they_should():
    cases = imported(LAB, "imperfect").cases()
    single = {name: case for name, case in cases.items() if case.pairs_deg.shape[1] == 2}
    assert len(cases) == 21
    assert (
        unexpected_outcomes(single, size=100)
        == unexpected_outcomes({name: cases[name] for name in cases.keys() - single})
        == {}
    )


@needs_lab
@pytest.mark.parametrize(
    "faults",
    [
        {"size": 30, "shift": -4.0, "mobile": (0.05, 800, -0.5), "ringing": (2.0, 3, -80), "step": (45, 1.6)},
        {"size": 200, "shift": 1.0, "mobile": (0.01, 250, 2.0), "ringing": (0.5, 6, 35), "step": (12, 0.8)},
    ],
)
@pytest.mark.slow
def test_so_do_other_values_of_their_faults(faults):
    cases = imported(LAB, "imperfect").one_component_cases(np.random.default_rng(1), **faults)
    assert unexpected_outcomes(cases, faults["size"]) == {}


@pytest.mark.slow
def test_a_fit_that_never_settles_is_right_or_withheld():
    trial = imported(Path(__file__).parents[2] / "benchmarks", "fit_honesty").trial(200_186)
    assert trial.state != "complete" or trial.largest_miss < 2 * trial.stated


@pytest.mark.slow
def test_the_errors_are_honest_on_random_faults():
    honesty = imported(Path(__file__).parents[2] / "benchmarks", "fit_honesty")
    summary = honesty.summary([honesty.trial(seed) for seed in range(40)])
    assert summary["complete, off by more than limit + stated"] == 0
    assert 0.9 < summary["coverage, complete"] < 0.99
    assert summary["share of the good withheld"] < 0.25


@needs_lab
@pytest.mark.slow
@pytest.mark.parametrize("cycles", [5, 12, 20, 27, 30])
def test_measured_sweeps_give_the_plain_transform_and_a_stable_cluster_size(cycles):
    table = np.loadtxt(Path(LAB, "adamantane_sweeps.csv"), delimiter=",", skiprows=1)
    _, phases, values, errors = table[table[:, 0] == cycles].T

    def record(values):
        angles = phases[:, None]
        schedule = Schedule(np.ones(len(phases), int), angles, 0 * angles, values=values, value_errors=errors)
        return fitted(tabulated_values(schedule, "run")).settings

    clean, noisy = record(values), record(values + np.random.default_rng(0).normal(0, 0.0002, len(values)))
    assert noisy["cluster_size"] == pytest.approx(clean["cluster_size"], rel=0.1)
    # Later sweeps alias, and a plain transform is no standard for them.
    if cycles <= 20:
        plain = np.fft.rfft(values[:32]).real[:12:2] / 32
        np.testing.assert_allclose(np.pad(clean["intensities"], (0, 6))[:6], plain, atol=0.003)
