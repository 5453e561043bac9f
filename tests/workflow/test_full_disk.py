"""A disk that fills up during a job costs no old result."""

import shlex
import shutil
import subprocess

import pytest
from scratch_project import ScratchProject

pytestmark = pytest.mark.slow

FIGURE = "results/figures/figS1.png"
OWN_MOUNTS = ["unshare", "--mount", "sh", "-ec"]


@pytest.mark.parametrize("free_kib", [0, 16])
def test_the_old_figure_outlasts_a_full_disk(tmp_path, free_kib):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = f"mount -t tmpfs -o size=4m tmpfs {disk}"
    if not shutil.which("unshare") or subprocess.run([*OWN_MOUNTS, mount], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root and namespaces")
    project = ScratchProject(tmp_path / "project")
    project.results.symlink_to(disk)
    run = shlex.join(project.command(FIGURE))
    longer_pulses = shlex.join(["--config", "spectrometer={pulse_us: 2}"])
    script = f"""
        {mount}
        {run}
        cp -r results/figures before
        dd if=/dev/zero of=results/filler bs=4k || truncate -s -{free_kib}K results/filler
        {run} {longer_pulses} && exit 3
        diff -r before results/figures
        rm results/filler
        {run} {longer_pulses}
        cmp -s before/figS1.png {FIGURE} && exit 4 || true
    """
    result = subprocess.run([*OWN_MOUNTS, script], cwd=project.folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr[-4000:]
    assert "No space left" in result.stderr.partition("records out")[2]
