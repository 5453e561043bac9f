import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from spinkernel import InputError
from spinkernel.virtual import correlations
from spinkernel.virtual.lattice_model import LatticeModel
from spinkernel.virtual.magnetisation import pulse_response

MEASURED = files("spinkernel.open_questions") / "data/adamantane_correlations.csv"
DIPOLAR = (-1, -1, 2)
QUICK = {"cells": 2, "directions": 4}


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.mark.slow
def test_the_lattice_meets_the_measured_curves():
    misses = [
        correlations(rows[0, :3], rows[:, 3], directions=16) - rows[:, 4:].T
        for rows in np.loadtxt(MEASURED, delimiter=",", skiprows=1).reshape(7, -1, 7)
    ]
    assert np.sqrt(np.mean(np.square(misses))) < 0.03


@pytest.mark.slow
def test_the_fid_starts_with_van_vlecks_second_moment():
    """M₂ = (9/4) Σ d² over one proton's partners. The cube lacks 5 % of it, in distant neighbours."""
    second_moment = 9 / 4 * 16 * 14.4539 * (2 * np.pi * 403) ** 2 / 5
    x, y, z = correlations(DIPOLAR, [0, 8, 15], directions=16)
    gaussian = np.exp(-0.95 * second_moment * np.array([0, 8e-6, 15e-6]) ** 2 / 2)
    np.testing.assert_allclose([x, y], [gaussian, gaussian], atol=0.003)
    np.testing.assert_allclose(z, 1, atol=0.001)


def test_a_time_has_one_value_whichever_others_are_asked_for():
    among = correlations((-1, 0.3, 0.5), [250, 0, 33.3, -33.3, 1000, 250], **QUICK)
    np.testing.assert_allclose(among[:, 1], 1)
    np.testing.assert_allclose(among[:, [0, 2]], among[:, [5, 3]], rtol=0, atol=1e-5)
    np.testing.assert_allclose(correlations((-1, 0.3, 0.5), 33.3, **QUICK), among[:, [2]], atol=1e-5)
    np.testing.assert_allclose(correlations((-0.1, 0.03, 0.05), [2500], **QUICK), among[:, [0]], atol=1e-3)


@pytest.mark.parametrize(
    ("anisotropy", "times_us"), [((0, 0, 0), [0, 50]), ((2, 2, 2), [0, 50]), (DIPOLAR, [0]), (DIPOLAR, [])]
)
def test_nothing_decays_without_anisotropy_or_time(anisotropy, times_us):
    curves = correlations(anisotropy, times_us, **QUICK)
    np.testing.assert_allclose(curves, np.ones((3, len(times_us))), atol=0.002)


@pytest.mark.parametrize(
    ("anisotropy", "times_us", "message"),
    [
        ((1, 2), [1], "three numbers"),
        ("dipolar", [1], "anisotropy must be a list of numbers"),
        (DIPOLAR, [1, np.nan], "times_us must be one list of finite"),
        (DIPOLAR, [[1, 2]], "times_us must be one list"),
        (DIPOLAR, [1e6], "limit is 15000 µs"),
    ],
)
def test_bad_input_is_refused(anisotropy, times_us, message):
    with pytest.raises(InputError, match=message):
        correlations(anisotropy, times_us)


def test_the_response_to_equal_phases_is_the_correlation_and_a_quarter_turn_undoes_it():
    model = LatticeModel(cycle_us=30, cells=3, samples=400, step_us=30, seed=0)
    equal, undone = pulse_response(model, np.radians([[20, 20], [20, 110]]), cycles=1)
    assert equal == pytest.approx(correlations((-1, 1, 0), [60], directions=16)[2, 0], abs=0.02)
    assert equal < 0.7
    assert undone == pytest.approx(1, abs=0.001)


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, spinkernel.virtual; print({'scipy', 'numba', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
