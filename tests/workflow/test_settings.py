import numpy as np
import pytest
from scratch_project import ScratchProject, jobs_in

from spinkernel import SpinKernel, dipolar_couplings, load_kernel

pytestmark = pytest.mark.slow

KERNEL = "results/kernels/simulated/D2_tau0.3.npz"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"spinz": 4}, "simulation.spinz: unknown key (did you mean spins?)"),
        ({"engine": "qulacs", "step": None}, "needs a Trotter step"),
        ({"couplings": {"kind": "matrix", "file": "absent.csv"}}, "absent.csv: cannot be read"),
    ],
)
def test_a_wrong_setting_is_named_before_any_job_starts(tmp_path, change, message):
    output = ScratchProject(tmp_path, {"simulation": change}).run(succeeds=False)
    assert message in output
    assert not jobs_in(output)
    assert 'File "' not in output


def test_a_job_that_cannot_fit_in_memory_is_refused_as_it_starts(tmp_path):
    project = ScratchProject(tmp_path, {"simulation": {"spins": 44, "step": None}})
    output = project.run("results/kernels/simulated/D1_tau0.2.npz", succeeds=False)
    assert "Error: the job simulate_kernel kernel=D1_tau0.2 needs" in output
    assert "GiB of memory" in output


@pytest.mark.parametrize("name", ["config.yaml", "extra.yaml"])
def test_a_duplicate_section_stops_the_run(tmp_path, name):
    project = ScratchProject(tmp_path)
    (tmp_path / "extra.yaml").write_text("svm: {penalty: 10}\n")
    (tmp_path / name).write_text("spectrometer: {frequency_mhz: 300.13}\nspectrometer: {scans: 8}\n")
    output = project.run("pulse_programs", "--configfile", "extra.yaml", succeeds=False)
    assert f"{name} is not valid:\n  spectrometer is a duplicate key, on lines 1 and 2" in output


def test_the_command_line_takes_null_and_false(tmp_path):
    project, fitted = ScratchProject(tmp_path), "results/kernels/virtual/D1_N2.npz"
    project.run(KERNEL, fitted, "--config", "simulation={step: null, spins: 6}", "ingest={repair: false}")
    settings = load_kernel(tmp_path / KERNEL).settings
    assert (settings["step"], settings["spins"]) == (None, 6)
    unrepaired = load_kernel(tmp_path / fitted)
    np.testing.assert_array_equal(unrepaired.coefficients, unrepaired.unrepaired)


@pytest.mark.parametrize("options", [{"engine": "qulacs", "step": 0.002}, {"state": "thermal", "step": None}])
def test_engine_state_and_couplings_follow_the_config(tmp_path, options):
    positions = np.random.default_rng(0).uniform(0, 2, (5, 3))
    couplings = {"kind": "dipolar", "file": "spins {a}.csv", "scale": 0.5}
    project = ScratchProject(tmp_path, {"simulation": {"spins": 5, "couplings": couplings, **options}})
    X = np.random.default_rng(1).uniform(-1, 1, (4, 2))
    for stretch in (1, 1.2):
        np.savetxt(
            tmp_path / couplings["file"], stretch * positions, delimiter=",", header="x,y,z", comments=""
        )
        project.run(KERNEL)
        stored = load_kernel(tmp_path / KERNEL)
        assert stored.settings.items() >= options.items()
        expected = SpinKernel(0.5 * dipolar_couplings(stretch * positions), 0.3, **options)
        np.testing.assert_allclose(stored(X), expected(X), atol=1e-12)


def test_a_minimum_lambda_above_the_ceiling_is_refused_before_any_job(tmp_path):
    output = ScratchProject(tmp_path, {"ridge": {"ceiling": 1e-4}}).run(succeeds=False)
    assert "the minimum λ 0.001 is above ridge.ceiling" in output and not jobs_in(output)
