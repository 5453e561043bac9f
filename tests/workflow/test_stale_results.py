"""A result counts as current only if today's settings made it, and a failure loses nothing."""

import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from scratch_project import ScratchProject, jobs_in

from spinkernel import load_kernel

KERNEL = "results/kernels/simulated/D1_tau0.2.npz"
# Minutes of work, in one job.
LONG = {"simulation": {"spins": 22, "step": 1e-5}, "jobs": {"longest_minutes": 1000}}
SHORT = {"simulation": {"spins": 8, "step": 0.01}}


def spins(study):
    return load_kernel(study.folder / KERNEL).settings["spins"]


def start_long_job(study):
    """Snakemake's process and its job's, once that has begun."""
    study.configure(LONG)
    log = study.results / "logs/simulate_kernel/D1_tau0.2.log"
    log.unlink(missing_ok=True)
    process = subprocess.Popen(study.command(KERNEL), cwd=study.folder, start_new_session=True)
    while not log.exists():
        assert process.poll() is None
        time.sleep(0.05)
    return process, psutil.Process(process.pid).children(recursive=True)[-1]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    study = ScratchProject(tmp_path_factory.mktemp("made"), {"simulation": {"spins": 7}})
    study.run(KERNEL)
    return study


@pytest.fixture
def study(made, tmp_path):
    shutil.copytree(made.folder, tmp_path, dirs_exist_ok=True)
    return ScratchProject(tmp_path, made.config)


def test_an_output_that_changed_after_its_job_is_made_again(study, made):
    study.configure(SHORT)
    study.run(KERNEL)
    shutil.copy(made.folder / KERNEL, study.folder / KERNEL)
    assert jobs_in(study.run(KERNEL)) == {"simulate_kernel": 1}
    assert spins(study) == 8


def test_touch_does_not_pass_off_other_settings(study):
    study.configure(SHORT)
    study.run(KERNEL, "--touch")
    study.run(KERNEL)
    assert spins(study) == 8


def test_the_job_of_a_killed_run_gives_way(study):
    process, job = start_long_job(study)
    try:
        process.kill()
        process.wait()
        study.configure(SHORT)
        assert "locked" in study.run(KERNEL, succeeds=False)
        study.run("--unlock")
        assert job.is_running()
        study.run(KERNEL)
        assert not job.is_running() or job.status() == psutil.STATUS_ZOMBIE
    finally:
        if job.is_running():
            job.kill()
    assert spins(study) == 8
    assert "Nothing to be done" in study.run(KERNEL)


@pytest.mark.parametrize("ending", ["the job is killed", "Ctrl-C"])
def test_a_job_that_does_not_finish_leaves_the_old_result(study, ending):
    process, job = start_long_job(study)
    if ending == "Ctrl-C":
        os.killpg(process.pid, signal.SIGINT)
    else:
        job.kill()
    assert process.wait(60) != 0
    assert spins(study) == 7
    study.configure(SHORT)
    study.run(KERNEL)
    assert spins(study) == 8


def test_a_result_that_is_overwritten_during_the_run_fails_it(study, made):
    spoiler = f'rule spoil:\n    input: "{KERNEL}"\n    shell: "cp {made.folder / KERNEL} {KERNEL}"\n'
    study.configure(SHORT)
    assert "another run's job wrote" in run_with_own_rule(study, spoiler, "spoil").stderr
    study.run(KERNEL)
    assert spins(study) == 8


def test_a_study_may_add_rules_of_its_own(study):
    (study.folder / "note.py").write_text("open(snakemake.output[0], 'a').write('once')")
    rule = f'rule note:\n    input: "{KERNEL}"\n    output: "note.txt"\n    script: "note.py"\n'
    assert jobs_in(run_with_own_rule(study, rule, "note").stderr) == {"note": 1}
    assert jobs_in(run_with_own_rule(study, rule, "note").stderr) == {}
    run_with_own_rule(study, rule, "note", "--force")
    assert (study.folder / "note.txt").read_text() == "once"


def run_with_own_rule(study, rule, *arguments):
    (study.folder / "Snakefile").write_text(f'include: "{study.project / "Snakefile"}"\n{rule}')
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "1"]
    return subprocess.run(command, cwd=study.folder, capture_output=True, text=True)
