"""A small project with its studies, and the ways in which a user extends or changes a finished one."""

import json
import os
import re
import shutil

import pandas as pd
import pytest
from scratch_project import PROJECT, ScratchProject, jobs_in

from spinkernel import load_kernel
from spinkernel.open_questions.shortcuts import largest_deviation
from spinkernel.report.sections import load_section

pytestmark = pytest.mark.slow

REPORT = "results/report.html"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = ScratchProject(tmp_path_factory.mktemp("project"), {"simulation": {"spins": 6}})
    project.run("studies")
    return project


def test_the_workflow_concludes_every_study(project):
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
    assert "better than a Gaussian" in (project.folder / REPORT).read_text(encoding="utf-8")
    assert jobs_in(project.run("--dry-run")).keys() <= {"summarise_run", "all"}


def test_the_default_target_runs_no_study_and_shows_none_that_is_out_of_date(project, tmp_path):
    project = ScratchProject(shutil.copytree(project.folder, tmp_path / "copy"), project.config)
    report = project.folder / REPORT
    project.configure({"studies": {"robustness": {"seeds": [1, 2]}}})
    assert jobs_in(project.run()).keys() == {"write_report", "summarise_run", "all"}
    assert "better than a Gaussian" in report.read_text(encoding="utf-8")
    assert "survive other couplings" not in report.read_text(encoding="utf-8")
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


def test_snakemakes_report_has_every_figure_and_table_with_the_caption_of_ours(project, tmp_path):
    project.run(REPORT, "--report", str(tmp_path / "snakemake.html"))
    theirs, ours = (tmp_path / "snakemake.html").read_text(), (project.folder / REPORT).read_text()
    made = [*project.results.glob("figures/*.png"), *project.results.glob("tables/*.csv")]
    assert len(made) > 20 and [path.name for path in made if f'"{path.name}"' not in theirs] == []
    for title in ("Learning the sinc function", "Hinge losses with the virtual kernels"):
        assert title in theirs and title in ours


def test_a_third_task_and_a_further_figure_work_as_the_manual_says(project, tmp_path):
    manual = (PROJECT / "docs/methods.md").read_text().partition("## Adding a task")[2]
    task, script, rule, caption = re.findall(r"(?ms)^```\w+\n(.*?)^```", manual)
    checkout = tmp_path / "checkout"
    shutil.copytree(
        PROJECT, checkout, ignore=shutil.ignore_patterns(".*", "results", "raw_data", "tests", "docs")
    )
    datasets, rules = checkout / "src/spinkernel/paper/datasets.py", checkout / "workflow/rules/figures.smk"
    datasets.write_text(f"{datasets.read_text()}\n\n{task}")
    rules.write_text(rules.read_text().replace("rule figures:", f"{rule}\n\nrule figures:"))
    (checkout / "scripts/plot_held_out_errors.py").write_text(script)
    (checkout / "workflow/report/held_out_errors.rst").write_text(caption)
    shutil.copytree(project.folder, tmp_path / "copy")
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    extended = ScratchProject(tmp_path / "copy", project.config, checkout=checkout, environment=environment)

    figures = ["fig3", "fig2_parabola", "held_out_errors"]
    extended.run(*(f"results/figures/{name}.png" for name in figures))
    errors, curves, further = (pd.read_csv(extended.results / f"figures/{name}.csv") for name in figures)
    assert set(errors.task) == set(further.task) == {"sin", "sinc", "parabola"}
    truth = curves[curves.series == "true function"]
    assert list(truth.y) == pytest.approx(list((truth.x_deg / 50) ** 2))
    report_job = extended.run(REPORT, "--dry-run").partition("rule write_report:")[2]
    assert all(f"results/figures/{name}.png" in report_job for name in figures)


@pytest.mark.parametrize(
    ("change", "reruns"),
    [
        (
            {"svm": {"penalty": 10.0}},
            {"fit_svm", "plot_decision_maps", "plot_penalty_sweep", "tabulate_hinge_losses"},
        ),
        (
            {"datasets": {"regression": {"period_deg": 40}}},
            {
                "generate_datasets",
                "assemble_grams",
                "fit_regression",
                "plot_regression_curves",
                "plot_regression_errors",
                "check_published_aliasing",
                "compare_published_sweeps",
            },
        ),
    ],
)
def test_a_learning_setting_reruns_only_what_uses_it(project, tmp_path, change, reruns):
    (tmp_path / "change.json").write_text(json.dumps(change))
    planned = jobs_in(project.run(REPORT, "--configfile", str(tmp_path / "change.json"), "--dry-run"))
    assert set(planned) == {*reruns, "judge_claims", "write_report"}
