"""Refuse a job that cannot fit before it starts."""

from pathlib import Path

import psutil

from spinkernel.errors import InputError

GIB = 2**30
_CGROUPS = Path("/sys/fs/cgroup")


def memory_limit() -> int:
    """The machine's memory in bytes, or less where a container or a scheduler caps this process."""
    limits = [psutil.virtual_memory().total]
    membership = Path("/proc/self/cgroup")
    if membership.exists():
        group = _CGROUPS / membership.read_text().strip().rpartition(":")[2].lstrip("/")
        caps = [folder / "memory.max" for folder in (group, *group.parents)]
        limits += [int(text) for cap in caps if cap.exists() and (text := cap.read_text().strip()).isdigit()]
    return min(limits)


def require_memory(size: float, job: str) -> None:
    """Raise unless `size` bytes fit. `job` is the subject of the message."""
    # Looking the limit up costs more than a small job does.
    if size > GIB / 4 and size > (limit := memory_limit()):
        raise InputError(f"{job} needs {size / GIB:,.1f} GiB of memory, but there are {limit / GIB:,.1f} GiB")
