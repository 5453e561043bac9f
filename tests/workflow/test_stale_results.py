"""A result counts as current only if today's settings made it, and a failure loses nothing."""

import os
import shutil
import signal
import subprocess
import time

import psutil
import pytest
from acquisitions import NEGATIVE, grid, largest_error, record, schedule_of, wave_kernel, write_acquisition
from scratch_project import ScratchProject, jobs_in

from spinkernel import load_kernel

pytestmark = pytest.mark.slow

KERNEL = "results/kernels/simulated/D1_tau0.2.npz"
MEASURED = "results/kernels/measured/D1_N1.npz"
BROAD = wave_kernel({0: 1, 2: 1})
# Minutes of work, in one job.
LONG = {"simulation": {"spins": 22, "step": 1e-5}, "jobs": {"longest_minutes": 1000}}
SHORT = {"simulation": {"spins": 8, "step": 0.01}}


def spins(project):
    return load_kernel(project.folder / KERNEL).settings["spins"]


def start_long_job(project):
    """Snakemake's process and its job's, once that has begun."""
    project.configure(LONG)
    log = project.results / "logs/simulate_kernel/D1_tau0.2.log"
    log.unlink(missing_ok=True)
    process = subprocess.Popen(project.command(KERNEL), cwd=project.folder, start_new_session=True)
    while not log.exists():
        assert process.poll() is None
        time.sleep(0.05)
    return process, psutil.Process(process.pid).children(recursive=True)[-1]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    project = ScratchProject(tmp_path_factory.mktemp("made"), {"simulation": {"spins": 7}})
    project.run(KERNEL)
    return project


@pytest.fixture
def project(made, tmp_path):
    shutil.copytree(made.folder, tmp_path, dirs_exist_ok=True)
    return ScratchProject(tmp_path, made.config)


def test_an_output_that_changed_after_its_job_is_made_again(project, made):
    project.configure(SHORT)
    project.run(KERNEL)
    shutil.copy(made.folder / KERNEL, project.folder / KERNEL)
    assert jobs_in(project.run(KERNEL)) == {"simulate_kernel": 1}
    assert spins(project) == 8


def test_touch_does_not_pass_off_other_settings(project):
    project.configure(SHORT)
    project.run(KERNEL, "--touch")
    project.run(KERNEL)
    assert spins(project) == 8


def test_the_job_of_a_killed_run_gives_way(project):
    process, job = start_long_job(project)
    try:
        process.kill()
        process.wait()
        project.configure(SHORT)
        assert "locked" in project.run(KERNEL, succeeds=False)
        project.run("--unlock")
        assert job.is_running()
        project.run(KERNEL)
        assert not job.is_running() or job.status() == psutil.STATUS_ZOMBIE
    finally:
        if job.is_running():
            job.kill()
    assert spins(project) == 8
    assert "Nothing to be done" in project.run(KERNEL)


@pytest.mark.parametrize("ending", ["the job is killed", "Ctrl-C"])
def test_a_job_that_does_not_finish_leaves_the_old_result(project, ending):
    process, job = start_long_job(project)
    if ending == "Ctrl-C":
        os.killpg(process.pid, signal.SIGINT)
    else:
        job.kill()
    assert process.wait(60) != 0
    assert spins(project) == 7
    project.configure(SHORT)
    project.run(KERNEL)
    assert spins(project) == 8


def test_a_result_that_is_overwritten_during_the_run_is_made_again(project, made):
    project.configure(SHORT)
    project.add_rules(
        f'rule spoil:\n    input: "{KERNEL}"\n    shell: "cp {made.folder / KERNEL} {KERNEL}"\n'
    )
    project.run("spoil")
    project.run(KERNEL)
    assert spins(project) == 8


def test_raw_data_that_are_dated_ahead_are_used_once(project):
    acquire(project.raw_data / "run", NEGATIVE)
    for path in (project.raw_data / "run").iterdir():
        os.utime(path, (time.time() + 3 * 3600,) * 2)
    project.run(MEASURED)
    assert "Nothing to be done" in project.run(MEASURED)
    for path in (project.raw_data / "run").iterdir():
        os.utime(path)
    assert "Nothing to be done" in project.run(MEASURED)


def test_a_folder_that_is_swapped_after_planning_does_not_leave_its_kernel(project):
    acquire(project.raw_data / "run", NEGATIVE)
    acquire(project.folder / "other", BROAD)
    swap = "mv raw_data/run away; mv other raw_data/run; mv away other"
    project.add_rules(f'onstart:\n    shell("{swap}")\n')
    project.run(MEASURED)
    assert largest_error(load_kernel(project.folder / MEASURED), BROAD) < 0.01
    project.add_rules("")
    subprocess.run(swap, shell=True, cwd=project.folder, check=True)
    project.run(MEASURED)
    assert largest_error(load_kernel(project.folder / MEASURED), NEGATIVE) < 0.01


def acquire(folder, truth):
    schedule = schedule_of(grid(1, 5))
    write_acquisition(folder, record(truth, schedule), schedule)
