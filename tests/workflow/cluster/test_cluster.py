"""Both profiles, on the real workflow, against a local run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scratch_study import PROJECT, Study

from spinkernel.kernels.storage import load_kernel

PROFILES = PROJECT / "workflow" / "profiles"
NAMESPACES = ["unshare", "--net", "--uts", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
KERNELS = [f"results/kernels/simulated/{name}.npz" for name in ("D1_tau0.2", "D2_tau0.3")]
CHEAP = "results/pulse_programs/D1_N1/part01/schedule.csv"


class SlurmStudy(Study):
    def command(self, *arguments):
        launcher = [sys.executable, str(Path(__file__).with_name("one_node_slurm.py")), str(self.folder)]
        return [*NAMESPACES, *launcher, *super().command(*arguments)]


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("local"))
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
    assert "Nothing to be done" in Study(study.folder).run(*KERNELS, CHEAP)


def test_slurm_gives_the_results_of_a_local_run(slurm_can_start, local, tmp_path):
    study = SlurmStudy(tmp_path)
    quick = ["--slurm-init-seconds-before-status-checks", "1"]
    study.run(*KERNELS, CHEAP, "--profile", str(PROFILES / "slurm"), *quick)
    jobs = (tmp_path / "jobs.txt").read_text().splitlines()
    assert len(jobs) == len(KERNELS)
    assert all(re.search(r"JobState=COMPLETED .*TimeLimit=\d+ ", job) for job in jobs)
    assert_same_results(study, local)


def test_another_scheduler_gets_each_heavy_job_with_its_size(local, tmp_path):
    qsub = tmp_path / "bin" / "qsub"
    qsub.parent.mkdir()
    qsub.write_text(
        '#!/bin/sh\necho "$@" >> submitted.txt\nfor script; do :; done\nsh "$script" >&2 &\necho $!\n'
    )
    qsub.chmod(0o755)
    study = Study(tmp_path, environment=os.environ | {"PATH": f"{qsub.parent}:{os.environ['PATH']}"})
    quick = ["--seconds-between-status-checks", "1"]
    study.run(*KERNELS, CHEAP, "--profile", str(PROFILES / "cluster-generic"), *quick)
    submitted = (tmp_path / "submitted.txt").read_text().splitlines()
    assert len(submitted) == len(KERNELS)
    assert all(re.search(r"ncpus=\d+:mem=\d+mb -l walltime=\d+:00 ", line) for line in submitted)
    assert_same_results(study, local)
