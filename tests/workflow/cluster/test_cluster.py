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

pytestmark = pytest.mark.slow

PROFILES = PROJECT / "workflow" / "profiles"
NAMESPACES = ["unshare", "--net", "--uts", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
KERNELS = [f"results/kernels/simulated/{name}.npz" for name in ("D1_tau0.2", "D2_tau0.3")]
# This SLURM has no accounting database.
QUICK_SLURM = [
    *("--profile", str(PROFILES / "slurm"), "--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"),
]
GENERIC = ["--profile", str(PROFILES / "cluster-generic"), "--seconds-between-status-checks", "1"]
CHEAP = "results/pulse_programs/D1_N1/part01/schedule.csv"


class SlurmProject(ScratchProject):
    def exit_status(self, arguments, log):
        launcher = [sys.executable, str(Path(__file__).with_name("one_node_slurm.py")), str(self.folder)]
        with Path(log).open("a") as output:
            command = [*NAMESPACES, *launcher, *self.command(*arguments)]
            return subprocess.run(command, cwd=self.folder, stdout=output, stderr=output).returncode


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    project = ScratchProject(tmp_path_factory.mktemp("local"))
    project.run(*KERNELS, CHEAP)
    return project


@pytest.fixture(scope="module")
def slurm_can_start():
    programs = ["slurmctld", "slurmd", "sbatch", "munged", "mungekey", "unshare", "ip"]
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"SLURM is not installed: no {', '.join(missing)}")
    probe = subprocess.run([*NAMESPACES, "mount", "-t", "tmpfs", "tmpfs", "/etc/slurm"], capture_output=True)
    if probe.returncode:
        pytest.skip(f"SLURM needs root, namespaces and /etc/slurm: {probe.stderr.decode().strip()}")


def assert_same_results(project, local):
    assert (project.folder / CHEAP).read_bytes() == (local.folder / CHEAP).read_bytes()
    for path in KERNELS:
        remote, here = load_kernel(project.folder / path), load_kernel(local.folder / path)
        assert np.count_nonzero(here.coefficients > 1e-3) > 1
        np.testing.assert_allclose(remote.coefficients, here.coefficients, rtol=0, atol=1e-13)
        assert remote.settings == here.settings
    # The cluster's results count as up to date without it.
    assert "Nothing to be done" in ScratchProject(project.folder).run(*KERNELS, CHEAP)


def test_slurm_gives_the_results_of_a_local_run(slurm_can_start, local, tmp_path):
    project = SlurmProject(tmp_path)
    project.run(*KERNELS, CHEAP, *QUICK_SLURM)
    jobs = (tmp_path / "jobs.txt").read_text().splitlines()
    assert len(jobs) == len(KERNELS)
    assert all(re.search(r"JobState=COMPLETED .*TimeLimit=\d+ ", job) for job in jobs)
    assert_same_results(project, local)


def test_slurm_shares_a_long_kernel_and_a_failed_run_keeps_its_finished_chunks(slurm_can_start, tmp_path):
    system = {"spins": 8, "state": "thermal", "step": None}
    whole = SpinKernel(random_couplings(8), 0.3, state="thermal")
    minutes = whole.model().file_cost(2).seconds / 60
    project = SlurmProject(tmp_path, {"simulation": system, "jobs": {"longest_minutes": minutes / 2.5}})
    arguments = [KERNELS[1], *QUICK_SLURM]
    # A folder in the place of its log makes the second chunk fail.
    (obstacle := project.results / "logs/simulate_kernel/D2_tau0.3_chunk1.log").mkdir(parents=True)
    (obstacle / "file").touch()
    assert jobs_in(project.run(*arguments, succeeds=False)).keys() == {"simulate_kernel_chunk"}
    assert sorted(path.stem[-6:] for path in project.results.glob("pieces/*.npz")) == ["chunk0", "chunk2"]
    shutil.rmtree(obstacle)
    assert jobs_in(project.run(*arguments)) == {"simulate_kernel_chunk": 1, "simulate_kernel": 1}
    assert (tmp_path / "jobs.txt").read_text().count("JobState=COMPLETED") == 4
    joined = load_kernel(tmp_path / KERNELS[1])
    np.testing.assert_allclose(joined.coefficients, whole.series(2).coefficients, rtol=0, atol=1e-13)
    assert not list(project.results.glob("pieces/*"))
    assert "Nothing to be done" in ScratchProject(tmp_path, project.config).run(KERNELS[1])


def project_with_qsub(folder, start='sh "$script"'):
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


def submissions(project):
    return (project.folder / "submitted.txt").read_text().splitlines()


def test_another_scheduler_gets_each_heavy_job_with_its_size(local, tmp_path):
    project = project_with_qsub(tmp_path)
    project.run(*KERNELS, CHEAP, *GENERIC)
    assert len(submissions(project)) == len(KERNELS)
    assert all(re.search(r"ncpus=\d+:mem=\d+mb -l walltime=\d+:00 ", line) for line in submissions(project))
    assert_same_results(project, local)


def assert_a_failed_job_keeps_its_old_result(project, local, profile):
    shutil.copytree(local.folder, project.folder, dirs_exist_ok=True)
    project.configure({"simulation": {"spins": 7}})
    # A folder in the place of its log makes the job fail on the node.
    (log := project.results / "logs/simulate_kernel/D1_tau0.2.log").unlink()
    (log / "obstacle").mkdir(parents=True)
    assert "are as they were" in project.run(KERNELS[0], *profile, succeeds=False)
    assert (project.folder / KERNELS[0]).read_bytes() == (local.folder / KERNELS[0]).read_bytes()
    assert jobs_in(ScratchProject(project.folder, project.config).run(KERNELS[0], "-n")) == {
        "simulate_kernel": 1
    }


def test_a_failed_slurm_job_keeps_its_old_result(slurm_can_start, local, tmp_path):
    assert_a_failed_job_keeps_its_old_result(SlurmProject(tmp_path), local, QUICK_SLURM)


def test_a_failed_job_of_another_scheduler_keeps_its_old_result(local, tmp_path):
    assert_a_failed_job_keeps_its_old_result(project_with_qsub(tmp_path), local, GENERIC)


def test_a_users_rule_that_fails_on_a_node_does_not_count_as_finished(tmp_path):
    project = project_with_qsub(tmp_path)
    project.add_rules('rule note:\n    output: "note.txt"\n    shell: "echo half > {output}; false"\n')
    project.run("note", *GENERIC, succeeds=False)
    assert len(submissions(project)) == 1
    assert not (tmp_path / "note.txt").exists()


def test_what_a_job_finishes_after_snakemake_was_killed_does_not_pass_for_other_settings(local, tmp_path):
    project = project_with_qsub(tmp_path, 'cp "$script" kept.sh')
    command = project.command(KERNELS[0], *GENERIC)
    with subprocess.Popen(command, cwd=tmp_path, env=project.environment, stderr=subprocess.PIPE) as killed:
        assert any(b"Submitted job" in line for line in killed.stderr)
        while not (tmp_path / "kept.sh").exists():
            time.sleep(0.05)
        killed.kill()
    subprocess.run(["sh", "kept.sh"], cwd=tmp_path, check=True)
    assert (tmp_path / KERNELS[0]).read_bytes() == (local.folder / KERNELS[0]).read_bytes()
    project.run("--unlock")
    project.configure({"simulation": {"spins": 7}})
    project.run(KERNELS[0])
    assert load_kernel(tmp_path / KERNELS[0]).settings["spins"] == 7
