"""Both profiles, on the real workflow, against a local run."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from scratch_project import PROJECT, ScratchProject, jobs_in

from spinkernel import SpinKernel, load_kernel, random_couplings

PROFILES = PROJECT / "workflow" / "profiles"
NAMESPACES = ["unshare", "--net", "--uts", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
KERNELS = [f"results/kernels/simulated/{name}.npz" for name in ("D1_tau0.2", "D2_tau0.3")]
QUICK_SLURM = ["--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"]
GENERIC = ["--profile", str(PROFILES / "cluster-generic"), "--seconds-between-status-checks", "1"]
CHEAP = "results/pulse_programs/D1_N1/part01/schedule.csv"


class SlurmProject(ScratchProject):
    def command(self, *arguments):
        launcher = [sys.executable, str(Path(__file__).with_name("one_node_slurm.py")), str(self.folder)]
        return [*NAMESPACES, *launcher, *super().command(*arguments)]


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    study = ScratchProject(tmp_path_factory.mktemp("local"))
    study.run(*KERNELS, CHEAP)
    return study


@pytest.fixture(scope="module")
def slurm_can_start():
    programs = ["slurmctld", "slurmd", "sbatch", "munged", "mungekey", "unshare", "ip"]
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"SLURM is not installed: no {', '.join(missing)}")
    probe = subprocess.run([*NAMESPACES, "mount", "-t", "tmpfs", "tmpfs", "/etc/slurm"], capture_output=True)
    if probe.returncode:
        pytest.skip(f"SLURM needs root, namespaces and /etc/slurm: {probe.stderr.decode().strip()}")


def assert_same_results(study, local):
    assert (study.folder / CHEAP).read_bytes() == (local.folder / CHEAP).read_bytes()
    for path in KERNELS:
        remote, here = load_kernel(study.folder / path), load_kernel(local.folder / path)
        assert np.count_nonzero(here.coefficients > 1e-3) > 1
        np.testing.assert_array_equal(remote.coefficients, here.coefficients)
        assert remote.settings == here.settings
    # The cluster's results count as up to date without it.
    assert "Nothing to be done" in ScratchProject(study.folder).run(*KERNELS, CHEAP)


def test_slurm_gives_the_results_of_a_local_run(slurm_can_start, local, tmp_path):
    study = SlurmProject(tmp_path)
    study.run(*KERNELS, CHEAP, "--profile", str(PROFILES / "slurm"), *QUICK_SLURM)
    jobs = (tmp_path / "jobs.txt").read_text().splitlines()
    assert len(jobs) == len(KERNELS)
    assert all(re.search(r"JobState=COMPLETED .*TimeLimit=\d+ ", job) for job in jobs)
    assert_same_results(study, local)


def test_slurm_shares_a_long_kernel_and_a_failed_run_keeps_its_finished_pieces(slurm_can_start, tmp_path):
    system = {"spins": 8, "state": "thermal", "step": None}
    whole = SpinKernel(random_couplings(8), 0.3, state="thermal")
    minutes = whole.model().file_cost(2).seconds / 60
    study = SlurmProject(tmp_path, {"simulation": system, "jobs": {"longest_minutes": minutes / 2.5}})
    arguments = [KERNELS[1], "--profile", str(PROFILES / "slurm"), *QUICK_SLURM]
    # A folder in the place of its partial file makes the second piece fail.
    (obstacle := study.results / "pieces/.D2_tau0.3_piece1.npz.partial").mkdir(parents=True)
    assert jobs_in(study.run(*arguments, succeeds=False)).keys() == {"simulate_piece"}
    assert sorted(path.stem[-6:] for path in study.results.glob("pieces/*.npz")) == ["piece0", "piece2"]
    obstacle.rmdir()
    assert jobs_in(study.run(*arguments)) == {"simulate_piece": 1, "simulate_kernel": 1}
    assert (tmp_path / "jobs.txt").read_text().count("JobState=COMPLETED") == 4
    joined = load_kernel(tmp_path / KERNELS[1])
    np.testing.assert_allclose(joined.coefficients, whole.series(2).coefficients, rtol=0, atol=1e-13)
    assert not list(study.results.glob("pieces/*"))
    assert "Nothing to be done" in ScratchProject(tmp_path, study.config).run(KERNELS[1])


def study_with_qsub(folder, start='sh "$script"'):
    """Its stand-in for PBS runs each job script with this command."""
    qsub = folder / "bin" / "qsub"
    qsub.parent.mkdir()
    lines = [
        'echo "$@" >> submitted.txt',
        "for script; do :; done",
        f"({start}) >> jobs.log 2>&1 &",
        "echo $!",
    ]
    qsub.write_text("\n".join(["#!/bin/sh", *lines, ""]))
    qsub.chmod(0o755)
    return ScratchProject(folder, environment=os.environ | {"PATH": f"{qsub.parent}:{os.environ['PATH']}"})


def submissions(study):
    return (study.folder / "submitted.txt").read_text().splitlines()


def test_another_scheduler_gets_each_heavy_job_with_its_size(local, tmp_path):
    study = study_with_qsub(tmp_path)
    study.run(*KERNELS, CHEAP, *GENERIC, "--set-resources", "plan_schedules:runtime=7")
    assert len(submissions(study)) == len(KERNELS) + 1
    assert all(re.search(r"ncpus=\d+:mem=\d+mb -l walltime=\d+:00 ", line) for line in submissions(study))
    assert any("mem=2000mb -l walltime=7:00" in line for line in submissions(study))
    assert_same_results(study, local)


def test_a_restart_takes_up_the_job_that_a_killed_run_submitted(local, tmp_path):
    study = study_with_qsub(tmp_path, 'until [ -e go ]; do sleep 0.1; done; sh "$script"; touch done')
    status = "sh -c 'if [ -e done ]; then echo success; else echo running; fi'"
    arguments = [KERNELS[0], *GENERIC, "--cluster-generic-status-cmd", status]

    def start_and_wait_for(words):
        command = study.command(*arguments)
        process = subprocess.Popen(command, cwd=tmp_path, env=study.environment, stderr=subprocess.PIPE)
        assert any(words in line for line in process.stderr)
        return process

    try:
        with start_and_wait_for(b"Submitted job") as killed:
            # It notes the job's id just after it has printed it.
            time.sleep(1)
            killed.kill()
        study.run("--unlock")
        restarted = start_and_wait_for(b"Resuming incomplete job")
    finally:
        (tmp_path / "go").touch()
    errors = restarted.communicate(timeout=120)[1].decode()
    assert restarted.returncode == 0, errors
    assert len(submissions(study)) == 1
    assert (tmp_path / KERNELS[0]).read_bytes() == (local.folder / KERNELS[0]).read_bytes()
