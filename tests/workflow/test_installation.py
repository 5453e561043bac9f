import os
import shutil
import subprocess
import sys

import pytest
from scratch_project import PROJECT

from spinkernel.study.project import create_project

FAKE_PYTHON_MODULES = {
    "venv.py": (
        "import os, pathlib, sys\n"
        "python = pathlib.Path(sys.argv[-1], 'bin/python')\n"
        "python.parent.mkdir(parents=True, exist_ok=True)\n"
        "python.is_symlink() or python.symlink_to(sys.executable)\n"
    ),
    "pip.py": "import os\nprint('installed', file=open('installs', 'a'))\nexit('FAIL' in os.environ)\n",
}


def test_init_overwrites_nothing_and_copies_no_code(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    written = dict(create_project(tmp_path))
    assert [path.name for path, new in written.items() if not new] == ["config.yaml"]
    assert (tmp_path / "config.yaml").read_text() == "mine"
    assert (tmp_path / "profiles/slurm/config.yaml").exists()
    assert (tmp_path / "raw_data").is_dir()
    assert not any(path.suffix in (".py", ".smk") for path in tmp_path.rglob("*"))
    assert not any(dict(create_project(tmp_path)).values())


def test_init_names_a_place_that_cannot_hold_a_project(tmp_path):
    (tmp_path / "file").touch()
    command = [sys.executable, "-c", "from spinkernel.cli import main; main()", "init", tmp_path / "file"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith(f"spinkernel: cannot make {tmp_path / 'file'}")


@pytest.fixture
def run(tmp_path):
    """`./run` in a folder where venv and pip are stand-ins. Gives its exit status and the installs so far."""
    for name in ("run", "pyproject.toml", "requirements.lock"):
        shutil.copy(PROJECT / name, tmp_path)
    for name, code in FAKE_PYTHON_MODULES.items():
        (tmp_path / name).write_text(code)

    def call(shell="exit 7", **variables):
        command = [sys.executable, tmp_path / "run", "sh", "-c", shell]
        status = subprocess.run(command, env=os.environ | variables).returncode
        return status, len((tmp_path / "installs").read_text().split())

    return call


def test_run_finds_a_cache_where_the_home_cannot_hold_one(run, tmp_path):
    assert run('mkdir -p "$XDG_CACHE_HOME/snakemake"', HOME=str(tmp_path / "run"), XDG_CACHE_HOME="") == (
        0,
        1,
    )
    assert (tmp_path / ".venv/cache/snakemake").is_dir()


def test_run_locks_as_nfs_demands_and_only_to_install(run, tmp_path):
    """As flock(2) says, NFS gives an exclusive lock only on a file that is open for writing."""
    (tmp_path / "fcntl.py").write_text(
        "LOCK_EX = 2\ndef flock(file, _):\n    assert file.writable()\n    open(file.name + 'ed', 'x')\n"
    )
    assert run() == run() == (7, 1)
    assert (tmp_path / ".venv.locked").exists()


def test_run_repeats_a_broken_install_and_notices_new_dependencies(run, tmp_path):
    assert run(FAIL="1") == (1, 1)
    assert run() == (7, 2)
    assert run() == (7, 2)
    with (tmp_path / "requirements.lock").open("a") as lock:
        lock.write("another==1\n")
    assert run() == (7, 3)
