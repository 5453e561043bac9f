"""From the model, through vendor files and the ingest, back to the model's kernel."""

import numpy as np
import pytest
from scratch_project import ScratchProject, jobs_in, virtual_errors

from spinkernel import load_kernel, read_fids
from spinkernel.hamiltonian import Anisotropy
from spinkernel.virtual.lattice_model import LatticeModel

pytestmark = pytest.mark.slow

ONE_KERNEL = "results/kernels/virtual/D1_N2.npz"


def test_the_model_follows_the_dipolar_share_and_the_length_of_the_pattern(tmp_path):
    project = ScratchProject(
        tmp_path, {"spectrometer": {"dipolar_share": 0.1, "pattern": "++----++--++++--"}}
    )
    project.run("results/virtual/model/D1_N1.npz")
    made = load_kernel(project.results / "virtual/model/D1_N1.npz")
    # Sixteen pulses take as long as two cycles of eight.
    expected = LatticeModel(60, 2, 200, 30, 0, Anisotropy(-1, 0.8, 0.2)).kernels(1, [2, 4])[2]
    np.testing.assert_allclose(made.coefficients, expected.coefficients, atol=1e-6)


def test_another_vendor_noise_and_schedule_do_not_repeat_the_model(tmp_path):
    project = ScratchProject(tmp_path)
    assert jobs_in(project.run(ONE_KERNEL))["model_adamantane_1d"] == 1
    folder = project.results / "virtual/acquisitions/D1_N2/part01"
    assert (folder / "ser").is_file()
    assert read_fids(folder).group_delay == 67.985
    virtual = {"vendor": "opencore", "signal": {"noise": 0.008}}
    project.configure({"virtual_spectrometer": virtual, "spectrometer": {"campaign": {"seed": 1}}})
    jobs = jobs_in(project.run(ONE_KERNEL))
    assert jobs["acquire_virtually"] == 1
    assert not [name for name in jobs if name.startswith("model_adamantane")]
    fids = read_fids(folder)
    assert (fids.virtual, fids.group_delay) == (True, 0)
    assert not (folder / "ser").exists()
    assert virtual_errors(project, "D1_N2.npz").max() < 0.03


def test_a_filter_delay_that_leaves_no_fid_is_refused_before_any_job(tmp_path):
    project = ScratchProject(tmp_path, {"spectrometer": {"points": 64}})
    output = project.run("virtual_spectrometer", succeeds=False)
    assert "filter_delay_points (67.985) takes up more than half" in output
    assert not jobs_in(output)
