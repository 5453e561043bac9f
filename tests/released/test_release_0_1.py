"""What users stored with release 0.1.0 keeps working. That release wrote every other file in this folder."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from spinkernel import load_kernel

STORED = Path(__file__).parent
VALUES = json.loads((STORED / "kernel_values.json").read_text())


def run_unchanged(folder, *targets):
    """As its user would: with the study's own Snakefile and profile."""
    command = [sys.executable, "-m", "snakemake", *targets, "--cores", "2"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-6000:]
    return result.stderr


def largest_difference(path, stored_name):
    kernel, stored = load_kernel(path), load_kernel(STORED / "kernels" / stored_name)
    angles = np.random.default_rng(0).uniform(0, np.pi, (60, stored.components))
    return np.abs(kernel(angles) - stored(angles)).max()


@pytest.mark.parametrize("name", VALUES["grams"])
def test_kernel_files_open_whole(name):
    kernel = load_kernel(STORED / "kernels" / name)
    angles = np.array(VALUES["angles"])[:, : kernel.components]
    np.testing.assert_allclose(kernel(angles), VALUES["grams"][name], rtol=0, atol=1e-13)
    with np.load(STORED / "kernels" / name) as file:
        description = json.loads(str(file["description"]))
        np.testing.assert_array_equal(kernel.unrepaired, file.get("unrepaired"))
    assert kernel.source == description["source"] == name.partition("_")[0]
    assert kernel.settings == description["settings"]


def test_a_study_runs_unchanged(tmp_path):
    shutil.copytree(STORED / "study", tmp_path, dirs_exist_ok=True)
    run_unchanged(tmp_path)
    results = tmp_path / "results"
    assert "<h1" in (results / "report.html").read_text(encoding="utf-8")
    for name in ("D1_tau0.12", "D2_tau0.03"):
        assert largest_difference(results / f"kernels/simulated/{name}.npz", f"simulated_{name}.npz") < 1e-12
    # Its config names grids, so it keeps them: 64 angles on 180°, one of them the echo's.
    schedule = np.genfromtxt(results / "pulse_programs/D1_N6/part01/schedule.csv", delimiter=",", names=True)
    assert len(np.unique((schedule["forward1_deg"] - schedule["backward1_deg"]) % 180)) == 64
    fitted = [load_kernel(path) for path in results.glob("kernels/virtual/*.npz")]
    assert [kernel.incomplete for kernel in fitted] == [""] * 9
    assert "Nothing to be done" in run_unchanged(tmp_path)


def test_an_acquisition_gives_its_kernel_again(tmp_path):
    shutil.copytree(STORED / "study", tmp_path, dirs_exist_ok=True)
    shutil.copytree(STORED / "virtual_acquisition", tmp_path / "raw_data/run")
    run_unchanged(tmp_path, "ingest")
    # Two fits of the same rows, whose noise is 0.002 each.
    assert largest_difference(tmp_path / "results/kernels/virtual/D1_N6.npz", "virtual_D1_N6.npz") < 0.01
