"""What users stored with an earlier release keeps working.

Release 0.2.0 wrote `project_0_2/`, of whose results the figures and the largest files are left out. Release
0.1.0 wrote every other file in this folder.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from spinkernel import SpinCounting, load_kernel, load_model

STORED = Path(__file__).parent
PROJECT_0_2 = STORED / "project_0_2"
VALUES = json.loads((STORED / "kernel_values.json").read_text())


def run_unchanged(folder, *targets):
    """As its user would: with the project folder's own Snakefile and profile."""
    command = [sys.executable, "-m", "snakemake", *targets, "--cores", "2"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-6000:]
    return result.stdout + result.stderr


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


@pytest.mark.slow
def test_a_project_folder_of_0_1_runs_unchanged(tmp_path):
    shutil.copytree(STORED / "project_0_1", tmp_path, dirs_exist_ok=True)
    # The whole run has the paper's size, so only a file of each kind is made. That of 0.2.0 is run whole.
    assert "write_report" in run_unchanged(tmp_path, "--dry-run")
    kernels = ["simulated/D1_tau0.12", "simulated/D2_tau0.03", "virtual/D1_N6", "virtual/D2_N3"]
    targets = [f"results/kernels/{name}.npz" for name in kernels]
    run_unchanged(tmp_path, *targets)
    results = tmp_path / "results"
    for name in ("D1_tau0.12", "D2_tau0.03"):
        assert largest_difference(results / f"kernels/simulated/{name}.npz", f"simulated_{name}.npz") < 1e-12
    # Its config names grids, so it keeps them: 64 angles on 180°, one of them the echo's.
    schedule = np.genfromtxt(results / "pulse_programs/D1_N6/part01/schedule.csv", delimiter=",", names=True)
    assert len(np.unique((schedule["forward1_deg"] - schedule["backward1_deg"]) % 180)) == 64
    fitted = [load_kernel(path) for path in results.glob("kernels/virtual/*.npz")]
    assert [kernel.incomplete for kernel in fitted] == [""] * 2
    assert "Nothing to be done" in run_unchanged(tmp_path, *targets)


def test_a_model_file_of_0_2_predicts_as_it_did():
    model = load_model(PROJECT_0_2 / "results/own_data/model.npz")
    tested = pd.read_csv(PROJECT_0_2 / "results/own_data/test_rows.csv")
    features = tested[["width", "depth", "site"]]
    assert list(model.predict(features)) == list(tested.predicted_spin)
    np.testing.assert_allclose(model.predict_proba(features).max(axis=1), tested.probability_spin, atol=1e-4)


@pytest.mark.slow
def test_a_project_folder_of_0_2_runs_with_its_results_and_profiles_in_place(tmp_path):
    shutil.copytree(PROJECT_0_2, tmp_path, dirs_exist_ok=True)
    shutil.copytree(PROJECT_0_2 / "results/virtual/acquisitions/D1_N2/part01", tmp_path / "raw_data/run")
    run_unchanged(tmp_path)
    old, new = PROJECT_0_2 / "results", tmp_path / "results"
    assert "table.csv" in (new / "report.html").read_text(encoding="utf-8")
    assert (new / "own_data/model.npz").stat().st_mtime > (tmp_path / "raw_data").stat().st_mtime
    for path in old.glob("kernels/simulated/*"):
        again = load_kernel(new / path.relative_to(old))
        np.testing.assert_allclose(again.coefficients, load_kernel(path).coefficients, rtol=0, atol=1e-12)
    # At a tiny λ the scores depend on rounding, and the SVM's on where its solver stops.
    scores = [
        pd.read_csv(folder / "fits/simulated_regression.csv").query("floor >= 1e-6") for folder in (old, new)
    ]
    pd.testing.assert_frame_equal(scores[1][scores[0].columns], scores[0], rtol=1e-4)
    assert not load_kernel(new / "kernels/virtual/D1_N2.npz").incomplete
    assert "Nothing to be done" in run_unchanged(tmp_path)


@pytest.mark.parametrize(
    ("folder", "kernel"),
    [
        ("virtual_acquisition", "kernels/virtual_D1_N6.npz"),
        # One of its FIDs has lost a scan, which must not pass for a second component of the sample.
        (
            "project_0_2/results/virtual/acquisitions/D1_N2/part01",
            "project_0_2/results/kernels/virtual/D1_N2.npz",
        ),
    ],
)
def test_an_acquisition_gives_its_kernel_again(folder, kernel):
    (again,) = SpinCounting.from_folder(STORED / folder).kernels.values()
    angles = np.linspace(0, np.pi, 60)[:, None]
    # Two fits of the same rows, whose noise is 0.002 each.
    np.testing.assert_allclose(again(angles), load_kernel(STORED / kernel)(angles), atol=0.01)
