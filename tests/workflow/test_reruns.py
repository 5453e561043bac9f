"""Each change to a finished study runs exactly the jobs that it should, and ends as a clean run does."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from acquisitions import NEGATIVE, grid, record, schedule_of, wave_kernel, write_acquisition
from scratch_project import PROJECT, ScratchProject, jobs_in

pytestmark = pytest.mark.slow

SIMULATION = {"simulate_kernel", "check_engines"}
KERNEL_MAKERS = SIMULATION | {"ingest_acquisition", "fit_kernel", "accept_kernel", "acquire_virtually"}
SUMMARIES = {"judge_claims", "write_report", "summarise_run", "all"}


def open_study(root):
    """A study with a copy of the code of its own, to edit."""
    environment = os.environ | {"PYTHONPATH": str(root / "project/src")}
    return ScratchProject(root / "my study", project=root / "project", environment=environment)


def acquire(study, name, cycles, truth=NEGATIVE, seed=0):
    schedule = schedule_of(grid(1, 5), cycles)
    return write_acquisition(study.raw_data / name, record(truth, schedule, seed=seed), schedule)


def contents(folder):
    files = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {
        path: hashlib.md5((folder / path).read_bytes()).digest() for path in files if path.parts[0] != "logs"
    }


def assert_same_results(results, expected):
    ours, theirs = contents(results), contents(expected)
    assert sorted(path for path in ours | theirs if ours.get(path) != theirs.get(path)) == []


def assert_as_clean(study):
    clean = ScratchProject(
        study.folder.with_name("clean"), study.config, project=study.project, environment=study.environment
    )
    shutil.copytree(study.raw_data, clean.raw_data, dirs_exist_ok=True)
    clean.run()
    assert_same_results(study.results, clean.results)


def edit(study, name, old="", new=""):
    """The file keeps its time, as after `rsync -a`."""
    path = study.project / name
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
    shutil.copytree(PROJECT, workplace / "project", ignore=kept)
    study = open_study(workplace)
    acquire(study, "first", 1)
    acquire(study, "second", 2, seed=1)
    study.run()
    return open_study(shutil.copytree(workplace, tmp_path_factory.mktemp("finished"), dirs_exist_ok=True))


@pytest.fixture
def study(finished, workplace):
    shutil.rmtree(workplace)
    return open_study(shutil.copytree(finished.folder.parent, workplace))


def test_touched_and_rewritten_files_run_nothing(study):
    everything = [*study.project.rglob("*"), *study.raw_data.rglob("*"), *study.results.rglob("*")]
    for number, path in enumerate(sorted(everything, reverse=True)):
        if path.is_file():
            path.write_bytes(path.read_bytes())
        os.utime(path, (time.time() + number / 1000,) * 2)
    assert "Nothing to be done" in study.run()


def made_by(output):
    """The files that a run made, or that a dry run would make."""
    lines = re.findall(r"^    output: (.*)", output, re.M)
    return [path for line in lines for path in line.split(", ") if path.startswith("results/")]


def replace_second_acquisition(study):
    """The new files keep the old ones' times."""
    status = (study.raw_data / "second/fids.opd").stat()
    for path in acquire(study, "second", 2, wave_kernel({0: 1, 2: 1}), seed=3).iterdir():
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    "change", [lambda study: acquire(study, "third", 3, seed=2), replace_second_acquisition]
)
def test_an_added_or_replaced_acquisition_runs_only_what_it_feeds(study, change):
    change(study)
    jobs = planned(study)
    assert (jobs["ingest_acquisition"], jobs["fit_kernel"], jobs["fit_regression"]) == (1, 1, 1)
    assert not jobs.keys() & {*SIMULATION, "generate_datasets", "plot_simulated_kernels", "fit_svm"}


def test_measured_results_go_only_by_a_deliberate_step_and_come_back(study, finished):
    study.raw_data.rename(study.folder / "away")
    study.raw_data.mkdir()
    assert 'set ingest.exclude to ["*"]' in study.run("simulation", succeeds=False)
    study.configure({"ingest": {"exclude": ["*"]}})
    assert "\n  results/kernels/measured/: D1_N1.npz, D1_N2.npz\n" in study.run("--dry-run")
    assert_same_results(study.results, finished.results)
    assert not jobs_in(study.run()).keys() & SIMULATION
    assert [path for path in contents(study.results) if re.search("measured|first|second", str(path))] == []
    assert "virtual" in (study.results / "figures/fig2.csv").read_text(encoding="utf-8")
    (study.folder / "away").replace(study.raw_data)
    study.configure({"ingest": {"exclude": []}})
    study.run("ingest")
    assert_same_results(study.results / "kernels", finished.results / "kernels")
    assert not (study.results / "virtual").exists()
    assert planned(study).keys() >= {"plot_regression_curves", "write_report", "remove_obsolete_outputs"}


def test_a_failed_run_deletes_nothing_and_the_report_says_that_it_is_old(study, finished):
    study.configure({"spectrometer": {"campaign": {"grids_1d": [{"cycles": 1, "points": 32}]}}})
    edit(study, "scripts/judge_claims.py", "with running(snakemake):", "with running(snakemake):\n    1 / 0")
    assert "ZeroDivisionError" in study.run(succeeds=False)
    assert contents(study.results).keys() == contents(finished.results).keys()
    assert contents(study.results / "tables") == contents(finished.results / "tables")
    page = (study.results / "report.html").read_text(encoding="utf-8")
    assert page.index("This report is out of date") < page.index("<h1")
    edit(study, "scripts/judge_claims.py", "    1 / 0", " ")
    assert f"Open {study.results / 'report.html'}" in study.run()
    assert [path.name for path in study.results.glob("pulse_programs/D1_*")] == ["D1_N1"]
    assert "out of date" not in (study.results / "report.html").read_text(encoding="utf-8")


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
def test_a_target_makes_all_that_is_listed_for_it(study, target, lost):
    moved = (study.results / lost).rename(study.folder / "lost")
    files = [f"results/{lost}/{path}" for path in contents(moved)] or [f"results/{lost}"]
    planned = {path.removesuffix(" (update)") for path in made_by(study.run(target, "--dry-run"))}
    assert [path for path in files if path not in planned and "published" not in path] == []


def test_every_result_outlasts_a_failure_of_its_job(study):
    study.configure({"own_data": {"file": "rows.csv", "target": "y", "task": "regression"}})
    (study.folder / "rows.csv").write_text("x,y\n" + "".join(f"{x * 7 % 31},{x % 5}\n" for x in range(30)))
    planned = study.run("studies", "virtual_spectrometer", "--dry-run", "--forceall")
    outputs = made_by(planned)
    assert len(outputs) > 100
    assert [path for path in outputs if not path.endswith(" (update)")] == []


def test_until_stops_early_and_deletes_nothing(study, finished):
    shutil.rmtree(study.raw_data / "first")
    acquire(study, "third", 3, seed=2)
    assert jobs_in(study.run("--until", "fit_kernel")).keys() == {"ingest_acquisition", "fit_kernel"}
    assert contents(study.results).keys() > contents(finished.results).keys()


def planned(study):
    return jobs_in(study.run("--dry-run"))


def test_one_more_tau_simulates_one_kernel(study):
    study.configure({"simulation": {"taus_1d": [0.2, 0.3, 0.4]}})
    jobs = planned(study)
    assert (jobs["simulate_kernel"], jobs["assemble_grams"], jobs["fit_regression"]) == (1, 1, 1)
    assert jobs.keys() >= SUMMARIES
    assert not jobs.keys() & {*KERNEL_MAKERS - {"simulate_kernel"}, "generate_datasets", "fit_svm"}


def test_dataset_and_svm_settings_make_no_kernel(study):
    study.configure({"datasets": {"regression": {"held_out_points": 30}}, "svm": {"other_penalties": [3.0]}})
    jobs = planned(study)
    assert (jobs["generate_datasets"], jobs["fit_svm"]) == (1, 2)
    assert not jobs.keys() & KERNEL_MAKERS


def test_other_angles_change_only_the_pulse_programs(study):
    study.configure(
        {"spectrometer": {"campaign": {"grids_1d": [{"cycles": n, "points": 16} for n in (1, 2)]}}}
    )
    programs = {"plan_schedules", "write_pulse_programs", "replay_pulse_programs"}
    assert planned(study).keys() == {*programs, *SUMMARIES} - {"judge_claims"}


def test_plotting_code_changes_only_figures_and_pages(study):
    edit(study, "src/spinkernel/figures/style.py")
    others = {name for name in planned(study) if not name.startswith("plot_")}
    assert others == {"draw_quality_page", "count_spins", "compare_published_sweeps", *SUMMARIES} - {
        "judge_claims"
    }


def test_an_engines_code_changes_only_its_own_kernels(study):
    edit(study, "src/spinkernel/engines/qulacs.py")
    assert planned(study).keys() == {"check_engines", "summarise_run", "all"}
    edit(study, "src/spinkernel/engines/propagator.py")
    jobs = planned(study)
    assert (jobs["simulate_kernel"], jobs.keys() & KERNEL_MAKERS) == (3, SIMULATION)


def test_changes_of_every_kind_end_as_a_clean_run(study):
    kernels, figures = contents(study.results / "kernels"), contents(study.results / "figures")
    study.configure({"simulation": {"taus_1d": [0.2, 0.3, 0.4]}, "svm": {"other_penalties": [3.0]}})
    edit(study, "src/spinkernel/engines/propagator.py", "couplings * tau /", "couplings * tau * 1.01 /")
    acquire(study, "third", 3, seed=2)
    replace_second_acquisition(study)
    shutil.rmtree(study.raw_data / "first")
    raw_data = contents(study.raw_data)
    # What follows from the kernels is left to a later run.
    study.run("simulation", "results/kernels/measured/D1_N2.npz")
    study.configure(
        {"spectrometer": {"campaign": {"grids_1d": [{"cycles": n, "points": 16} for n in (1, 2)]}}}
    )
    edit(study, "src/spinkernel/figures/style.py", '"font.size": 8', '"font.size": 7.5')
    study.run()
    assert contents(study.raw_data) == raw_data
    simulated = Path("simulated/D1_tau0.2.npz")
    assert contents(study.results / "kernels")[simulated] != kernels[simulated]
    assert contents(study.results / "figures")[Path("figS1.png")] != figures[Path("figS1.png")]
    assert_as_clean(study)


def test_comments_and_docstrings_run_nothing(study):
    edit(study, "src/spinkernel/errors.py", '"""', '# A comment.\n"""Another docstring. ')
    assert not jobs_in(study.run("--dry-run"))


def test_a_faulty_vector_routine_is_compiled_anew_and_fails_the_run(study):
    edit(study, "src/spinkernel/engines/native/lanes.py", "place ^ (bits *", "place ^ ((bits ^ 1) *")
    assert "the native engine and Qulacs differ" in study.run("results/engine_check.json", succeeds=False)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("src/spinkernel/paper/report_page/templates/report.html", {"write_report"}),
        ("scripts/plot_pulse_sequence.py", {"plot_pulse_sequence"}),
        ("src/spinkernel/engines/native/tiling.py", SIMULATION),
        ("src/spinkernel/__init__.py", SIMULATION | {"ingest_acquisition", "fit_kernel"}),
    ],
)
def test_templates_scripts_and_upgrades_count_as_code(study, name, expected):
    edit(study, name)
    assert jobs_in(study.run("--dry-run")).keys() >= expected


def test_an_upgraded_dependency_counts_as_code(study):
    metadata = study.project / "src/numba-99.0.dist-info/METADATA"
    metadata.parent.mkdir()
    metadata.write_text("Metadata-Version: 2.1\nName: numba\nVersion: 99.0\n")
    assert jobs_in(study.run("--dry-run")).keys() & KERNEL_MAKERS == SIMULATION


def test_a_new_rule_cannot_forget_to_be_tracked(study):
    script = study.project / "scripts/write_note.py"
    script.write_text("from spinkernel.jobs.running import running\nwith running(snakemake): pass\n")
    rule = f'rule write_note:\n    output: "results/note"\n    script: "{script}"\n'
    edit(study, "workflow/rules/simulation.smk", "rule simulate_kernel:", f"{rule}rule simulate_kernel:")
    assert "needs the input RUN_MARKER and the params" in study.run("results/note", succeeds=False)


@pytest.mark.parametrize("records", [".snakemake", ".snakemake/metadata", ".snakemake/spinkernel/receipts"])
def test_results_without_their_records_are_made_again(study, records):
    shutil.rmtree(study.folder / records)
    assert planned(study) == jobs_in(study.run("--dry-run", "--forceall"))


def test_a_run_that_is_killed_midway(study, finished):
    shutil.rmtree(study.results / "fits")
    # This job writes half of its file and then waits to be killed.
    hang = 'open(snakemake.output[0], "w").write("task,"); time.sleep(600)'
    edit(study, "scripts/fit_svm.py", "", f'import os, time\nif "HANG" in os.environ: {hang}\n')
    environment = study.environment | {"HANG": "1"}
    command = study.command("learning")
    with subprocess.Popen(command, cwd=study.folder, env=environment, start_new_session=True) as process:
        try:
            while not any(
                path.stat().st_size == 5 for path in study.results.glob("fits/*_classification.csv")
            ):
                assert process.poll() is None
                time.sleep(0.05)
            assert "locked" in study.run("learning", succeeds=False)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    study.run("--unlock")
    jobs = jobs_in(study.run("learning"))
    assert jobs["fit_svm"] == 2
    assert not jobs.keys() & KERNEL_MAKERS
    for name in ("simulated_classification.csv", "measured_classification.csv", "measured_regression.csv"):
        assert (study.results / "fits" / name).read_bytes() == (finished.results / "fits" / name).read_bytes()
