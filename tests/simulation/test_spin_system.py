from dataclasses import replace

import numpy as np
import pytest
from dense import dense_gram

from spinkernel import InputError, SpinKernel
from spinkernel.config.simulation import CouplingSettings, SimulationSettings
from spinkernel.simulation.spin_system import SpinSystem
from spinkernel.simulation.trotter_error import trotter_error


def couplings_in(folder, kind, text, spins=3):
    (folder / "spins.csv").write_text(text)
    return SpinSystem(
        spins, CouplingSettings(kind, file=str(folder / "spins.csv"), scale=2)
    ).coupling_matrix()


def test_dipolar_couplings_follow_the_geometry(tmp_path):
    couplings = couplings_in(tmp_path, "dipolar", "Protons\n\nX;Y;Z\n0;0;0\n0;0;2,0\n1;0;0\n")
    expected = [-1 / 8, 1 / 2, (1 - 12 / 5) / (2 * 5**1.5)]
    np.testing.assert_allclose(couplings[np.triu_indices(3, 1)], 2 * np.array(expected))


def test_a_matrix_is_read_and_scaled(tmp_path):
    assert couplings_in(tmp_path, "matrix", "0,0.5\n0.5,0\n", 2).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("matrix", "0,1\n1,0\n", "describes 2 spins, but config.yaml asks for 3"),
        ("matrix", "0,1,1\n1,0,1\n1,2,0\n", "symmetric"),
        ("dipolar", "x,y,z\n0,0,0\n1,0,0\n1,0,0\n", "spins 2 and 3 are at the same place"),
    ],
)
def test_a_bad_coupling_file_is_named(tmp_path, kind, text, message):
    with pytest.raises(InputError, match=f"spins.csv: .*{message}"):
        couplings_in(tmp_path, kind, text)


IN_RADIANS_PER_SECOND = SimulationSettings(couplings=CouplingSettings(scale=2e4))


@pytest.mark.parametrize("spins", [3, 8, 30])
@pytest.mark.parametrize("state", ["pure", "thermal"])
def test_a_step_in_the_wrong_unit_is_refused_by_its_key(spins, state):
    settings = replace(IN_RADIANS_PER_SECOND, spins=spins, state=state)
    with pytest.raises(InputError, match=r"simulation\.step is 0.001, .* simulation\.max_step_error"):
        SpinSystem.of_paper(settings).model(3e-4)
    with pytest.raises(InputError, match=r"own_data\.step"):
        SpinSystem.native(settings, spins, state, 0.001).model(3e-4, components=5)


@pytest.mark.parametrize("change", [{"max_step_error": None}, {"step": None}, {"step": 1e-8}, {"spins": 2}])
def test_a_step_that_is_wanted_fine_or_exact_passes(change):
    assert SpinSystem.of_paper(replace(IN_RADIANS_PER_SECOND, **change)).model(3e-4).tau == 3e-4


@pytest.mark.parametrize("state", ["pure", "thermal"])
@pytest.mark.parametrize(("spins", "tau", "steps"), [(5, 2, 2), (6, 1.5, 10), (10, 1, 3)])
def test_the_error_of_a_step_is_near_the_real_one(state, spins, tau, steps):
    system = SpinSystem(spins, CouplingSettings(seed=7), tau / steps, state)
    couplings, X = system.coupling_matrix(), np.random.default_rng(1).uniform(-1.6, 1.6, (60, 2))
    if spins < 10:
        stepped, exact = (dense_gram(couplings, tau, count, state, X, X) for count in (steps, None))
    else:
        stepped, exact = (SpinKernel(couplings, tau, step, state)(X) for step in (system.step, None))
    assert 0.5 < trotter_error(system.model(tau), 2) / np.abs(stepped - exact).max() < 3
