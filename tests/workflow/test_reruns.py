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

SIMULATION = {"simulate_kernel", "check_engines"}
KERNEL_MAKERS = SIMULATION | {"ingest_acquisition", "fit_kernel", "acquire_virtually"}
SUMMARIES = {"judge_claims", "write_report", "all"}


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


def test_acquisitions_added_replaced_and_removed(study):
    acquire(study, "third", 3, seed=2)
    added = jobs_in(study.run())
    status = (study.raw_data / "second/fids.opd").stat()
    for path in acquire(study, "second", 2, wave_kernel({0: 1, 2: 1}), seed=3).iterdir():
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    before = contents(study.raw_data)
    replaced = jobs_in(study.run())
    assert contents(study.raw_data) == before
    for jobs in (added, replaced):
        assert (jobs["ingest_acquisition"], jobs["fit_kernel"], jobs["fit_experimental_regression"]) == (
            1,
            1,
            1,
        )
        assert not jobs.keys() & {
            *SIMULATION,
            "plot_simulated_kernels",
            "fit_simulated_regression",
            "fit_experimental_classification",
        }
    shutil.rmtree(study.raw_data / "first")
    assert not jobs_in(study.run()).keys() & KERNEL_MAKERS
    assert_as_clean(study)


def test_measured_results_go_only_by_a_deliberate_step_and_come_back(study, finished):
    study.raw_data.rename(study.folder / "away")
    study.raw_data.mkdir()
    assert 'set ingest.exclude to ["*"]' in study.run("simulation", succeeds=False)
    study.configure({"ingest": {"exclude": ["*"]}})
    assert "its results replace:\n" in (announced := study.run("--dry-run"))
    assert "\n  results/kernels/measured\n" in announced
    assert_same_results(study.results, finished.results)
    assert not jobs_in(study.run()).keys() & SIMULATION
    assert_as_clean(study)
    assert "virtual" in (study.results / "figures/fig2.csv").read_text(encoding="utf-8")
    (study.folder / "away").replace(study.raw_data)
    study.configure({"ingest": {"exclude": []}})
    assert not jobs_in(study.run()).keys() & SIMULATION
    assert_same_results(study.results, finished.results)
    assert "virtual" not in (study.results / "figures/fig2.csv").read_text(encoding="utf-8")


def test_a_failed_run_deletes_nothing_and_the_report_says_that_it_is_old(study, finished):
    study.configure({"spectrometer": {"campaign": {"grids_1d": [{"cycles": 1, "points": 32}]}}})
    edit(study, "scripts/judge_claims.py", "with running(snakemake):", "with running(snakemake):\n    1 / 0")
    assert "ZeroDivisionError" in study.run(succeeds=False)
    assert contents(study.results).keys() == contents(finished.results).keys()
    assert contents(study.results / "tables") == contents(finished.results / "tables")
    page = (study.results / "report.html").read_text(encoding="utf-8")
    assert page.index("This report is out of date") < page.index("<h1")
    edit(study, "scripts/judge_claims.py", "    1 / 0", " ")
    last_words = study.run().partition("Deleted, since new results replace them:")[2]
    assert last_words.split()[0] == "results/pulse_programs/D1_N2"
    assert f"Open {study.results / 'report.html'}" in last_words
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
def test_a_target_makes_all_that_is_listed_for_it(study, finished, target, lost):
    (study.results / lost).rename(study.folder / "lost")
    study.run(target)
    assert_same_results(study.results, finished.results)


def test_every_result_outlasts_a_failure_of_its_job(study):
    study.configure({"own_data": {"file": "rows.csv", "target": "y", "task": "regression"}})
    (study.folder / "rows.csv").write_text("x,y\n" + "".join(f"{x * 7 % 31},{x % 5}\n" for x in range(30)))
    planned = study.run("studies", "virtual_spectrometer", "--dry-run", "--forceall")
    outputs = [path for line in re.findall(r"^    output: (.*)", planned, re.M) for path in line.split(", ")]
    assert len(outputs) > 100
    assert [path for path in outputs if not path.endswith(" (update)")] == []


def test_until_stops_early_and_deletes_nothing(study, finished):
    shutil.rmtree(study.raw_data / "first")
    acquire(study, "third", 3, seed=2)
    assert jobs_in(study.run("--until", "fit_kernel")).keys() == {"ingest_acquisition", "fit_kernel"}
    assert contents(study.results).keys() > contents(finished.results).keys()


def one_more_tau(study):
    study.configure({"simulation": {"taus_1d": [0.2, 0.3, 0.4]}})
    learning = {"fit_simulated_regression", "plot_regression", "plot_simulated_kernels"}
    assert jobs_in(study.run()) == dict.fromkeys({"simulate_kernel", *learning, *SUMMARIES}, 1)


def dataset_and_svm_settings(study):
    study.configure({"datasets": {"regression": {"held_out_points": 30}}, "svm": {"other_penalties": [3.0]}})
    jobs = jobs_in(study.run())
    assert jobs.keys() >= {"fit_simulated_regression", "fit_experimental_classification"}
    assert not jobs.keys() & KERNEL_MAKERS


def the_angle_grid(study):
    kernels = contents(study.results / "kernels")
    study.configure(
        {"spectrometer": {"campaign": {"grids_1d": [{"cycles": n, "points": 16} for n in (1, 2)]}}}
    )
    programs = {"plan_schedules", "write_pulse_programs", "replay_pulse_programs"}
    assert jobs_in(study.run()).keys() == {*programs, "write_report", "all"}
    assert contents(study.results / "kernels") == kernels


def plotting_code(study):
    figures = contents(study.results / "figures")
    edit(study, "src/spinkernel/figures/style.py", '"font.size": 8', '"font.size": 7.5')
    others = {name for name in jobs_in(study.run()) if not name.startswith("plot_")}
    assert others == {"draw_quality_page", "count_spins", "write_report", "all"}
    assert contents(study.results / "figures") != figures


def engine_code(study):
    kernels = contents(study.results / "kernels")
    edit(study, "src/spinkernel/engines/qulacs.py")
    assert jobs_in(study.run("--dry-run")).keys() == {"check_engines", "all"}
    edit(study, "src/spinkernel/engines/propagator.py", "couplings * tau /", "couplings * tau * 1.01 /")
    jobs = jobs_in(study.run())
    assert (jobs["simulate_kernel"], jobs.keys() & KERNEL_MAKERS) == (4, SIMULATION)
    assert contents(study.results / "kernels") != kernels


def test_each_change_runs_its_own_jobs_and_all_end_as_a_clean_run(study):
    """One after another, since a clean run to compare with takes as long as several changes."""
    for change in (one_more_tau, engine_code, plotting_code, dataset_and_svm_settings, the_angle_grid):
        change(study)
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


def test_a_new_rule_cannot_forget(study):
    script = study.project / "scripts/copy_note.py"
    script.write_text("import shutil\nshutil.copy(snakemake.input[0], snakemake.output[0])\n")
    rule = f'rule copy_note:\n    input: "note"\n    output: "results/note"\n    script: "{script}"\n'
    edit(study, "workflow/rules/report.smk", "rule ", f"{rule}rule ")
    for text in ("first", "other"):
        (study.folder / "note").write_text(text)
        os.utime(study.folder / "note", (0, 0))
        study.run("results/note")
        assert (study.results / "note").read_text() == text


def test_results_without_their_records_are_made_again(study):
    shutil.rmtree(study.folder / ".snakemake")
    assert jobs_in(study.run("--dry-run")).keys() >= {"simulate_kernel", "fit_kernel", "write_report"}


def test_a_run_that_is_killed_midway(study, finished):
    shutil.rmtree(study.results)
    # This job writes half of its file and then waits to be killed.
    hang = 'open(snakemake.output[0], "w").write("PK"); time.sleep(600)'
    trap = f'import os, time\nif "HANG" in os.environ: {hang}\n'
    edit(study, "scripts/fit_classification.py", "", trap)
    environment = study.environment | {"HANG": "1"}
    with subprocess.Popen(
        study.command(), cwd=study.folder, env=environment, start_new_session=True
    ) as process:
        try:
            while not any(path.stat().st_size for path in study.results.glob("grams/*_classification.npz")):
                assert process.poll() is None
                time.sleep(0.05)
            assert "locked" in study.run(succeeds=False)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    done = {path: path.stat().st_mtime_ns for path in study.results.glob("kernels/*/*")}
    study.run("--unlock")
    assert jobs_in(study.run())["fit_simulated_classification"] == 1
    assert any(Path(path).stat().st_mtime_ns == written for path, written in done.items())
    assert_same_results(study.results, finished.results)
