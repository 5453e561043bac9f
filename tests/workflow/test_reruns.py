"""Each change to a finished project runs exactly the jobs that it should, and ends as a clean run does."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest
from acquisitions import NEGATIVE, grid, record, schedule_of, wave_kernel, write_acquisition
from scratch_project import PROJECT, ScratchProject, jobs_in

from spinkernel.report.sections import load_section

pytestmark = pytest.mark.slow

REPORT = "results/report.html"
SIMULATION = {"simulate_kernel", "check_engines"}
KERNEL_MAKERS = SIMULATION | {"ingest_acquisition", "fit_kernel", "accept_kernel", "acquire_virtually"}
SUMMARIES = {"judge_claims", "write_report", "summarise_run", "all"}


def open_project(root):
    """A project with a copy of the code of its own, to edit."""
    environment = os.environ | {"PYTHONPATH": str(root / "checkout/src")}
    return ScratchProject(root / "my project", checkout=root / "checkout", environment=environment)


def acquire(project, name, cycles, truth=NEGATIVE, seed=0):
    schedule = schedule_of(grid(1, 5), cycles)
    return write_acquisition(project.raw_data / name, record(truth, schedule, seed=seed), schedule)


def contents(folder):
    files = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {
        path: hashlib.md5((folder / path).read_bytes()).digest() for path in files if path.parts[0] != "logs"
    }


def assert_same_results(results, expected):
    ours, theirs = contents(results), contents(expected)
    assert sorted(path for path in ours | theirs if ours.get(path) != theirs.get(path)) == []


def edit(project, name, old="", new=""):
    """The file keeps its time, as after `rsync -a`."""
    path = project.checkout / name
    status, text = path.stat(), path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1) if new else f"{text}\nEDITED = True\n", encoding="utf-8")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    """Every test works at this one path, since Numba compiles anew for code at another."""
    return tmp_path_factory.mktemp("workplace")


@pytest.fixture(scope="module")
def finished(workplace, tmp_path_factory):
    kept = shutil.ignore_patterns(".*", "results", "raw_data", "tests", "docs")
    shutil.copytree(PROJECT, workplace / "checkout", ignore=kept)
    project = open_project(workplace)
    acquire(project, "first", 1)
    acquire(project, "second", 2, seed=1)
    project.run()
    return open_project(shutil.copytree(workplace, tmp_path_factory.mktemp("finished"), dirs_exist_ok=True))


@pytest.fixture
def project(finished, workplace):
    shutil.rmtree(workplace)
    return open_project(shutil.copytree(finished.folder.parent, workplace))


def test_touched_and_rewritten_files_run_nothing(project):
    everything = [*project.checkout.rglob("*"), *project.raw_data.rglob("*"), *project.results.rglob("*")]
    for number, path in enumerate(sorted(everything, reverse=True)):
        if path.is_file():
            path.write_bytes(path.read_bytes())
        os.utime(path, (time.time() + number / 1000,) * 2)
    assert "Nothing to be done" in project.run()


def made_by(output):
    """The files that a run made, or that a dry run would make."""
    lines = re.findall(r"^    output: (.*)", output, re.M)
    return [path for line in lines for path in line.split(", ") if path.startswith("results/")]


def replace_second_acquisition(project):
    """The new files keep the old ones' times."""
    status = (project.raw_data / "second/fids.opd").stat()
    for path in acquire(project, "second", 2, wave_kernel({0: 1, 2: 1}), seed=3).iterdir():
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    "change", [lambda project: acquire(project, "third", 3, seed=2), replace_second_acquisition]
)
def test_an_added_or_replaced_acquisition_runs_only_what_it_feeds(project, change):
    change(project)
    jobs = planned(project)
    assert (jobs["ingest_acquisition"], jobs["fit_kernel"], jobs["fit_regression"]) == (1, 1, 1)
    assert not jobs.keys() & {*SIMULATION, "generate_datasets", "plot_simulated_kernels", "fit_svm"}


def test_changes_of_every_kind_and_their_reversal_end_as_a_clean_run(project, finished):
    project.raw_data.rename(project.folder / "away")
    project.raw_data.mkdir()
    assert 'set ingest.exclude to ["*"]' in project.run("simulation", succeeds=False)
    project.configure({"ingest": {"exclude": ["*"]}})
    output = project.run("--dry-run")
    assert "\n  results/kernels/measured/: D1_N1.npz, D1_N2.npz\n" in output
    assert not jobs_in(output).keys() & SIMULATION
    assert_same_results(project.results, finished.results)

    grids = [{"cycles": n, "points": 24} for n in (1, 3)]
    project.configure({"svm": {"other_penalties": [3.0]}, "spectrometer": {"campaign": {"grids_1d": grids}}})
    project.configure({"simulation": {"taus_1d": [0.2, 0.3, 0.4]}})
    edits = [
        ("src/spinkernel/engines/propagator.py", "couplings * tau /", "couplings * tau * 1.01 /"),
        ("src/spinkernel/figures/style.py", '"font.size": 8', '"font.size": 7.5'),
    ]
    for name, old, new in edits:
        edit(project, name, old, new)
    project.run()
    changed, before = contents(project.results), contents(finished.results)
    assert [path for path in changed if re.search("measured|first|second", str(path))] == []
    assert "virtual" in (project.results / "figures/fig2.csv").read_text(encoding="utf-8")
    for path in map(Path, ["kernels/simulated/D1_tau0.2.npz", "figures/figS1.png", "tables/table2.csv"]):
        assert changed[path] != before[path]

    (project.folder / "away").replace(project.raw_data)
    project = open_project(project.folder.parent)
    for name, old, new in edits:
        edit(project, name, new, old)
    # What follows from the kernels is left to a later run.
    project.run("simulation", "ingest")
    assert not (project.results / "virtual").exists()
    project.run()
    assert contents(project.raw_data) == contents(finished.raw_data)
    # The kernel of a τ that left the config stays.
    (project.results / "kernels/simulated/D1_tau0.3.npz").unlink()
    assert_same_results(project.results, finished.results)


def test_a_failed_run_deletes_nothing_and_the_report_says_that_it_is_old(project, finished):
    project.configure({"spectrometer": {"campaign": {"grids_1d": [{"cycles": 1, "points": 32}]}}})
    edit(
        project, "scripts/judge_claims.py", "with running(snakemake):", "with running(snakemake):\n    1 / 0"
    )
    assert "ZeroDivisionError" in project.run(succeeds=False)
    assert contents(project.results).keys() == contents(finished.results).keys()
    assert contents(project.results / "tables") == contents(finished.results / "tables")
    page = (project.results / "report.html").read_text(encoding="utf-8")
    assert page.index("This report is out of date") < page.index("<h1")
    edit(project, "scripts/judge_claims.py", "    1 / 0", " ")
    assert f"Open {project.results / 'report.html'}" in project.run()
    assert [path.name for path in project.results.glob("pulse_programs/D1_*")] == ["D1_N1"]
    assert "out of date" not in (project.results / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("target", "lost"),
    [
        ("simulation", "engine_check.json"),
        ("pulse_programs", "pulse_programs/D1_N1/part01/bruker"),
        ("ingest", "kernels/measured"),
        ("learning", "grams"),
        ("tables", "tables/trends.csv"),
        ("all", "quality/kernels.html"),
    ],
)
def test_a_target_makes_all_that_is_listed_for_it(project, target, lost):
    moved = (project.results / lost).rename(project.folder / "lost")
    files = [f"results/{lost}/{path}" for path in contents(moved)] or [f"results/{lost}"]
    planned = {path.removesuffix(" (update)") for path in made_by(project.run(target, "--dry-run"))}
    assert [path for path in files if path not in planned and "published" not in path] == []


def test_every_result_outlasts_a_failure_of_its_job(project):
    project.configure({"own_data": {"file": "rows.csv", "target": "y", "task": "regression"}})
    (project.folder / "rows.csv").write_text("x,y\n" + "".join(f"{x * 7 % 31},{x % 5}\n" for x in range(30)))
    planned = project.run("studies", "virtual_spectrometer", "--dry-run", "--forceall")
    outputs = made_by(planned)
    assert len(outputs) > 100
    assert [path for path in outputs if not path.endswith(" (update)")] == []


def test_until_stops_early_and_deletes_nothing(project, finished):
    shutil.rmtree(project.raw_data / "first")
    acquire(project, "third", 3, seed=2)
    assert jobs_in(project.run("--until", "fit_kernel")).keys() == {"ingest_acquisition", "fit_kernel"}
    assert contents(project.results).keys() > contents(finished.results).keys()


def planned(project):
    return jobs_in(project.run("--dry-run"))


def test_one_more_tau_simulates_one_kernel(project):
    project.configure({"simulation": {"taus_1d": [0.2, 0.3, 0.4]}})
    jobs = planned(project)
    assert (jobs["simulate_kernel"], jobs["assemble_grams"], jobs["fit_regression"]) == (1, 1, 1)
    assert jobs.keys() >= SUMMARIES
    assert not jobs.keys() & {*KERNEL_MAKERS - {"simulate_kernel"}, "generate_datasets", "fit_svm"}


def test_an_svm_setting_runs_only_what_uses_it(project):
    project.configure({"svm": {"penalty": 10.0}})
    users = {"fit_svm", "plot_decision_maps", "plot_penalty_sweep", "tabulate_hinge_losses"}
    assert planned(project).keys() == users | SUMMARIES


def test_a_dataset_setting_runs_only_what_uses_it(project):
    project.configure({"datasets": {"regression": {"period_deg": 40}}})
    jobs = planned(project)
    assert jobs["generate_datasets"] == 1
    assert jobs.keys() - SUMMARIES == {
        *("generate_datasets", "assemble_grams", "fit_regression"),
        *("plot_regression_curves", "plot_regression_errors"),
        *("check_published_aliasing", "compare_published_sweeps"),
    }


def test_the_default_target_runs_no_study_and_shows_those_that_are_up_to_date(project):
    project.run("results/studies/lattice_sweeps.json")
    title, report = (
        load_section(project.results / "studies/lattice_sweeps.json").title,
        project.folder / REPORT,
    )
    assert jobs_in(project.run()).keys() == SUMMARIES - {"judge_claims"}
    assert title in report.read_text(encoding="utf-8")
    edit(project, "scripts/compare_lattice_with_sweeps.py")
    assert jobs_in(project.run()).keys() == SUMMARIES - {"judge_claims"}
    assert title not in report.read_text(encoding="utf-8")


def test_a_third_task_and_a_further_figure_work_as_the_manual_says(project):
    manual = (PROJECT / "docs/methods.md").read_text().partition("## Adding a task")[2]
    task, script, rule, caption = re.findall(r"(?ms)^```\w+\n(.*?)^```", manual)
    datasets = project.checkout / "src/spinkernel/paper/datasets.py"
    datasets.write_text(f"{datasets.read_text()}\n\n{task}")
    edit(project, "workflow/rules/figures.smk", "rule figures:", f"{rule}\n\nrule figures:")
    (project.checkout / "scripts/plot_held_out_errors.py").write_text(script)
    (project.checkout / "workflow/report/held_out_errors.rst").write_text(caption)

    figures = ["fig3", "fig2_parabola", "held_out_errors"]
    project.run(*(f"results/figures/{name}.png" for name in figures))
    errors, curves, further = (pd.read_csv(project.results / f"figures/{name}.csv") for name in figures)
    assert set(errors.task) == set(further.task) == {"sin", "sinc", "parabola"}
    truth = curves[curves.series == "true function"]
    assert list(truth.y) == pytest.approx(list((truth.x_deg / 50) ** 2))
    report_job = project.run(REPORT, "--dry-run").partition("rule write_report:")[2]
    assert all(f"results/figures/{name}.png" in report_job for name in figures)


def test_other_angles_change_only_the_pulse_programs(project):
    project.configure(
        {"spectrometer": {"campaign": {"grids_1d": [{"cycles": n, "points": 16} for n in (1, 2)]}}}
    )
    programs = {"plan_schedules", "write_pulse_programs", "replay_pulse_programs"}
    assert planned(project).keys() == {*programs, *SUMMARIES} - {"judge_claims"}


def test_plotting_code_changes_only_figures_and_pages(project):
    edit(project, "src/spinkernel/figures/style.py")
    others = {name for name in planned(project) if not name.startswith("plot_")}
    assert others == {"draw_quality_page", "count_spins", "compare_published_sweeps", *SUMMARIES} - {
        "judge_claims"
    }


def test_an_engines_code_changes_only_its_own_kernels(project):
    edit(project, "src/spinkernel/engines/qulacs.py")
    assert planned(project).keys() == {"check_engines", "summarise_run", "all"}
    edit(project, "src/spinkernel/engines/propagator.py")
    jobs = planned(project)
    assert (jobs["simulate_kernel"], jobs.keys() & KERNEL_MAKERS) == (3, SIMULATION)


def test_comments_and_docstrings_run_nothing(project):
    edit(project, "src/spinkernel/errors.py", '"""', '# A comment.\n"""Another docstring. ')
    assert not jobs_in(project.run("--dry-run"))


def test_a_faulty_vector_routine_is_compiled_anew_and_fails_the_run(project):
    edit(project, "src/spinkernel/engines/native/lanes.py", "place ^ (bits *", "place ^ ((bits ^ 1) *")
    assert "the native engine and Qulacs differ" in project.run("results/engine_check.json", succeeds=False)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("src/spinkernel/paper/report_page/templates/report.html", {"write_report"}),
        ("scripts/plot_pulse_sequence.py", {"plot_pulse_sequence"}),
        ("src/spinkernel/engines/native/tiling.py", SIMULATION),
        ("src/spinkernel/__init__.py", SIMULATION | {"ingest_acquisition", "fit_kernel"}),
    ],
)
def test_templates_scripts_and_upgrades_count_as_code(project, name, expected):
    edit(project, name)
    assert jobs_in(project.run("--dry-run")).keys() >= expected


def test_an_upgraded_dependency_counts_as_code(project):
    metadata = project.checkout / "src/numba-99.0.dist-info/METADATA"
    metadata.parent.mkdir()
    metadata.write_text("Metadata-Version: 2.1\nName: numba\nVersion: 99.0\n")
    assert jobs_in(project.run("--dry-run")).keys() & KERNEL_MAKERS == SIMULATION


def test_a_new_rule_cannot_forget_to_be_tracked(project):
    script = project.checkout / "scripts/write_note.py"
    script.write_text("from spinkernel.jobs.running import running\nwith running(snakemake): pass\n")
    rule = f'rule write_note:\n    output: "results/note"\n    script: "{script}"\n'
    edit(project, "workflow/rules/simulation.smk", "rule simulate_kernel:", f"{rule}rule simulate_kernel:")
    assert "needs the input RUN_MARKER and the params" in project.run("results/note", succeeds=False)


@pytest.fixture(scope="module")
def every_job(finished):
    return jobs_in(finished.run("--dry-run", "--forceall"))


@pytest.mark.parametrize("records", [".snakemake", ".snakemake/metadata", ".snakemake/spinkernel/receipts"])
def test_results_without_their_records_are_made_again(project, every_job, records):
    shutil.rmtree(project.folder / records)
    assert planned(project) == every_job


def test_a_run_that_is_killed_midway(project, finished):
    shutil.rmtree(project.results / "fits")
    # This job writes half of its file and then waits to be killed.
    hang = 'open(snakemake.output[0], "w").write("task,"); time.sleep(600)'
    edit(project, "scripts/fit_svm.py", "", f'import os, time\nif "HANG" in os.environ: {hang}\n')
    environment = project.environment | {"HANG": "1"}
    command = project.command("learning")
    with subprocess.Popen(command, cwd=project.folder, env=environment, start_new_session=True) as process:
        try:
            while not any(
                path.stat().st_size == 5 for path in project.results.glob("fits/*_classification.csv")
            ):
                assert process.poll() is None
                time.sleep(0.05)
            assert "locked" in project.run("learning", succeeds=False)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    project.run("--unlock")
    jobs = jobs_in(project.run("learning"))
    assert jobs["fit_svm"] == 2
    assert not jobs.keys() & KERNEL_MAKERS
    for name in ("simulated_classification.csv", "measured_classification.csv", "measured_regression.csv"):
        assert (project.results / "fits" / name).read_bytes() == (
            finished.results / "fits" / name
        ).read_bytes()
