"""Acquisitions with a real laboratory's faults, made by a script that shares nothing with spinkernel."""

import csv
import json
import os
import runpy
from pathlib import Path

import numpy as np
import pytest
from scratch_project import ScratchProject

from spinkernel import load_kernel

LAB = os.environ.get("SPINKERNEL_LAB")
# That of the spectrum which the script gives all its cases of one component.
CLUSTER_SIZE = 100
# One for each way through the rules. tests/ingest/test_laboratory.py fits all of the script's cases.
CASES = ["all-together", "shifted-half-sweep", "scrambled-schedule", "two-magnets", "one-weak-fid-2d"]


@pytest.mark.slow
@pytest.mark.skipif(not LAB, reason="SPINKERNEL_LAB names no folder")
def test_each_case_ends_as_its_truth_says(tmp_path):
    """Each case is a sample of one project, which costs a fraction of a project for each."""
    script = runpy.run_path(str(Path(LAB, "imperfect.py")))
    cases = {name: case for name, case in script["cases"]().items() if name in CASES}
    assert len(cases) == len(CASES)
    project = ScratchProject(tmp_path, {"ingest": {"samples": {name: [name] for name in cases}}})
    for name, case in cases.items():
        script["write"](project.raw_data / name, case)
    project.run("ingest", succeeds=False)

    wrong, refused, counted = {}, [], []
    for name in cases:
        truth = json.loads((project.raw_data / name / "truth.json").read_bytes())
        forward, backward = np.hsplit(np.radians(truth["forward_then_backward_deg"]), 2)
        path = project.results / f"kernels/measured/{name}/D{forward.shape[1]}_N{truth['cycles']}.npz"
        if not path.exists():
            refused.append(name)
        if not path.exists() or (kernel := load_kernel(path)).incomplete:
            if truth["outcome"] == "right":
                wrong[name] = "withheld"
            continue
        error = np.abs(np.diag(kernel(forward, backward)) - truth["k"]).max()
        if truth["outcome"] == "withheld" or error > truth["within"]:
            wrong[name] = f"complete, and off by {error:.3f}"
        counted += [name] if kernel.components == 1 else []
    assert wrong == {}
    page = (project.results / "quality/kernels.html").read_text(encoding="utf-8")
    for name in refused:
        assert f"raw_data/{name}/" in page
        assert list(project.results.glob(f"quality/acquisitions/{name}-*.html"))

    with (project.results / "tables/spin_counting.csv").open(encoding="utf-8") as file:
        counts = {row["sample"]: row for row in csv.DictReader(file) if row["cycles"] == "6"}
    assert all(counts[name]["note"].startswith("refused") for name in refused)
    for name, row in counts.items():
        if name not in counted and not row["cluster_size"]:
            continue
        allowed = min(0.1 * CLUSTER_SIZE if name in counted else np.inf, 3 * float(row["cluster_size_error"]))
        assert abs(float(row["cluster_size"]) - CLUSTER_SIZE) <= allowed, name
