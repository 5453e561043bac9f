import re

import pandas as pd
import pytest
from scratch_project import ScratchProject, jobs_in

from spinkernel import load_kernel
from spinkernel.open_questions.shortcuts import largest_deviation
from spinkernel.report.sections import load_section

pytestmark = pytest.mark.slow


def test_the_workflow_concludes_every_study(tmp_path):
    project = ScratchProject(tmp_path, {"simulation": {"spins": 6}})
    project.run("studies_alone")
    sections = [load_section(path) for path in (project.results / "studies").glob("*.json")]
    assert len(sections) == 9
    for section in sections:
        assert " nan" not in " ".join([*section.paragraphs, *section.details])
        assert section.title.endswith("?")
        assert all(
            (project.folder / each.path).stat().st_size for each in [*section.figures, *section.tables]
        )
    shortcuts = pd.read_csv(project.results / "studies/shortcuts.csv")
    assert (shortcuts.trotter_deviation.between(1e-9, 0.01) & (shortcuts.thermal_deviation > 0.01)).all()

    report_job = (
        project.run("studies", "--dry-run").partition("rule write_report:")[2].partition("output:")[0]
    )
    assert len(re.findall(r"results/studies/\w+\.json", report_job)) == len(sections)
    project.configure({"studies": {"robustness": {"seeds": [1, 2]}}})
    jobs = jobs_in(project.run("studies_alone", "--dry-run"))
    assert jobs["simulate_variant_1d"] == jobs["simulate_variant_2d"] == 1
    assert not [name for name in jobs if name.startswith("compare")]


def test_the_shortcuts_are_still_tested_when_the_simulation_has_another_hamiltonian(tmp_path):
    project = ScratchProject(
        tmp_path, {"simulation": {"spins": 4, "anisotropy": [-1, 0.6, 0.4], "step": None}}
    )
    kernels = {
        name: f"results/studies/kernels/{name}/D2_tau0.3.npz" for name in ("exact", "trotter", "sweep")
    }
    project.run(*kernels.values())
    exact, trotter, swept = (load_kernel(tmp_path / path) for path in kernels.values())
    assert 0 < largest_deviation(trotter, exact) < 1e-4
    assert list(swept.settings["anisotropy"]) == [-1, 0.6, 0.4]
