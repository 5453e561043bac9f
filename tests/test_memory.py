import subprocess
import sys

import pytest

from spinkernel import InputError, memory

GIB = 2**30


@pytest.mark.parametrize(
    ("membership", "caps"),
    [
        ("0::/slurm/job_7/step_0\n", {"slurm/job_7/memory.max": GIB, "slurm/job_7/step_0/memory.max": "max"}),
        (
            "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7\n1:name=systemd:/user\n0::/user\n",
            {"memory/slurm/job_7/memory.limit_in_bytes": GIB, "memory/memory.limit_in_bytes": 2**63 - 4096},
        ),
        # A container sees its own group at the root.
        ("4:memory:/docker/3f2a\n", {"memory/memory.limit_in_bytes": GIB}),
    ],
    ids=["version 2", "version 1", "version 1 in a container"],
)
def test_a_control_group_limits_a_job(tmp_path, monkeypatch, membership, caps):
    for name, cap in {"membership": membership, **caps}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{cap}".strip() + "\n")
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    memory.require_memory(0.9 * GIB, "the job")
    with pytest.raises(InputError, match=r"the job needs 1\.5 GiB .* control group allows 1\.0 GiB"):
        memory.require_memory(1.5 * GIB, "the job")


@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_ulimit_limits_a_job(flag):
    code = (
        "from spinkernel.memory import *; require_memory(GIB / 2, 'small'); require_memory(2 * GIB, 'large')"
    )
    command = ["sh", "-c", f'ulimit {flag} 1500000; exec "$0" -c "$1"', sys.executable, code]
    errors = subprocess.run(command, capture_output=True, text=True).stderr
    assert f"large needs 2.0 GiB of memory, but ulimit {flag} leaves 1." in errors
