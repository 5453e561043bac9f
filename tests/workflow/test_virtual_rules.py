"""From the model, through vendor files and the ingest, back to the model's kernel."""

import re

import numpy as np
import pytest
from scratch_project import ScratchProject, default_config, jobs_in

from spinkernel import load_kernel, read_fids
from spinkernel.hamiltonian import Anisotropy
from spinkernel.virtual.lattice_model import LatticeModel

pytestmark = pytest.mark.slow

ONE_KERNEL = "results/kernels/virtual/D1_N2.npz"


def errors_off_the_grid(study, name):
    ingested, model = (
        load_kernel(study.results / folder / name) for folder in ("kernels/virtual", "virtual/model")
    )
    angles = np.random.default_rng(0).uniform(-np.pi / 2, np.pi / 2, (300, model.components))
    assert ingested.source == "virtual"
    assert model(angles).min() < 0.3
    return np.abs(ingested(angles) - model(angles))


def test_the_default_schedules_recover_the_model_and_report_its_faults(tmp_path):
    defaults = default_config()
    study = ScratchProject(
        tmp_path, {key: defaults[key] for key in ("spectrometer", "virtual_spectrometer", "ingest")}
    )
    names = [f"D{components}_N{n + 1}.npz" for components, count in ((1, 6), (2, 3)) for n in range(count)]
    study.run(*(f"results/kernels/virtual/{name}" for name in names))
    findings = ""
    for name in names:
        errors = errors_off_the_grid(study, name)
        assert errors.max() < 0.03, name
        assert np.sqrt(np.mean(errors**2)) < 0.006, name
        findings += " ".join(load_kernel(study.results / "kernels/virtual" / name).settings["findings"])
    for fault in ("background", "Dropped", "spike"):
        assert fault in findings
    largest_shift = max(map(float, re.findall(r"shifted by ([\d.]+)°", findings)))
    assert largest_shift == pytest.approx(6 * 0.25, abs=0.1)


def test_the_model_follows_the_dipolar_share_and_the_length_of_the_pattern(tmp_path):
    study = ScratchProject(tmp_path, {"spectrometer": {"dipolar_share": 0.1, "pattern": "++----++--++++--"}})
    study.run("results/virtual/model/D1_N1.npz")
    made = load_kernel(study.results / "virtual/model/D1_N1.npz")
    # Sixteen pulses take as long as two cycles of eight.
    expected = LatticeModel(60, 2, 200, 30, 0, Anisotropy(-1, 0.8, 0.2)).kernels(1, [2, 4])[2]
    np.testing.assert_allclose(made.coefficients, expected.coefficients, atol=1e-6)


def test_another_vendor_noise_and_schedule_do_not_repeat_the_model(tmp_path):
    study = ScratchProject(tmp_path)
    assert jobs_in(study.run(ONE_KERNEL))["model_adamantane_1d"] == 1
    folder = study.results / "virtual/acquisitions/D1_N2/part01"
    assert (folder / "ser").is_file()
    assert read_fids(folder).group_delay == 67.985
    virtual = {"vendor": "opencore", "signal": {"noise": 0.008}}
    study.configure({"virtual_spectrometer": virtual, "spectrometer": {"campaign": {"seed": 1}}})
    jobs = jobs_in(study.run(ONE_KERNEL))
    assert jobs["acquire_virtually"] == 1
    assert not [name for name in jobs if name.startswith("model_adamantane")]
    fids = read_fids(folder)
    assert (fids.virtual, fids.group_delay) == (True, 0)
    assert not (folder / "ser").exists()
    assert errors_off_the_grid(study, "D1_N2.npz").max() < 0.03


def test_a_filter_delay_that_leaves_no_fid_is_refused_before_any_job(tmp_path):
    study = ScratchProject(tmp_path, {"spectrometer": {"points": 64}})
    output = study.run("virtual_spectrometer", succeeds=False)
    assert "filter_delay_points (67.985) takes up more than half" in output
    assert not jobs_in(output)
