"""The memory that this process may use, so that a job that cannot fit is refused before it starts."""

import resource
from collections.abc import Iterator
from pathlib import Path

import psutil

from spinkernel.errors import InputError

GIB = 2**30
_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


def memory_limit() -> tuple[int, str]:
    """Return the tightest limit in bytes, with a phrase that names it, such as "this machine has"."""
    return min([(psutil.virtual_memory().total, "this machine has"), *_cgroup_limits(), *_process_limits()])


def require_memory(size: float, job: str) -> None:
    """Raise `InputError` unless `size` bytes fit. `job` is the subject of the message's sentence."""
    # Looking the limit up costs more than a small job does.
    if size > GIB / 4:
        limit, origin = memory_limit()
        if size > limit:
            raise InputError(
                f"{job} needs {size / GIB:,.1f} GiB of memory, but {origin} {limit / GIB:,.1f} GiB"
            )


def _cgroup_limits() -> Iterator[tuple[int, str]]:
    """Yield the limits that a container or a scheduler sets on this control group and those above it."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else []:
        _, controllers, group = line.split(":", 2)
        # Version 2 has one tree for all controllers, and names none. Version 1 has a tree for each.
        if controllers and "memory" not in controllers.split(","):
            continue
        tree, name = (
            (_CGROUPS / "memory", "memory.limit_in_bytes") if controllers else (_CGROUPS, "memory.max")
        )
        inside = Path(group.lstrip("/"))
        for cap in (tree / folder / name for folder in (inside, *inside.parents)):
            if cap.exists() and (text := cap.read_text().strip()).isdigit():
                yield int(text), "its control group allows"


def _process_limits() -> Iterator[tuple[int, str]]:
    """Yield the limits that `ulimit` sets on the address space and the data segment."""
    used = psutil.Process().memory_info()
    # Libraries map address space that they never fill, and it counts against the limit.
    for kind, flag, taken in ((resource.RLIMIT_AS, "v", used.vms - used.rss), (resource.RLIMIT_DATA, "d", 0)):
        if (soft := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            yield max(0, soft - taken), f"ulimit -{flag} leaves"
