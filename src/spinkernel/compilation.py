"""Numba compilation, with a disk cache that survives edits, other CPUs and damaged files."""

import hashlib
import inspect
import pickletools
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from llvmlite import binding


def compiled(function: Callable[..., Any]) -> Any:
    """Decorate a function so that Numba compiles it at its first call, and caches the machine code.

    The compiled function runs without the GIL, and does not check for division by zero.
    """
    users_folder = numba.config.CACHE_DIR
    folder = _cache_folder(Path(inspect.getfile(function)).parent, users_folder)
    # Numba reads its cache folder when it wraps a function. The user's own functions keep theirs.
    numba.config.CACHE_DIR = str(folder or users_folder)
    try:
        return numba.njit(nogil=True, error_model="numpy", cache=folder is not None)(function)
    finally:
        numba.config.CACHE_DIR = users_folder


def cpu_features() -> str:
    """Return the instruction sets that Numba compiles for, as in "+avx2,+fma,-avx512f"."""
    # LLVM cannot list the features on every platform.
    with suppress(RuntimeError):
        return numba.config.CPU_FEATURES or binding.get_host_cpu_features().flatten()
    return ""


@cache
def _cache_folder(package: Path, users_folder: str) -> Path | None:
    """Return the cache folder for a package's functions, emptied if a file in it is damaged.

    The result is None if the folder cannot be written. Each process then compiles for itself, because the
    other folders that Numba would try could hold stale code.
    """
    folder = Path(users_folder or platformdirs.user_cache_dir()) / "spinkernel" / _cache_key(package)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        files = list(folder.glob("*/*.nb[ic]"))
        if not all(map(_is_complete, files)):
            # The files refer to each other, so they go together.
            for path in files:
                path.unlink(missing_ok=True)
    except OSError:
        return None
    return folder


def _cache_key(package: Path) -> str:
    """Name the CPU and the version of the package's source.

    Numba notices edits only in a function's own file, and different CPUs that share a disk would overwrite
    each other's files.
    """
    cpu = numba.config.CPU_NAME or binding.get_host_cpu_name()
    sources = [path.read_bytes() for path in (Path(__file__), *sorted(package.glob("*.py")))]
    digest = hashlib.sha256(b"".join([cpu_features().encode(), numba.__version__.encode(), *sources]))
    return f"{cpu}-{digest.hexdigest()[:16]}"


def _is_complete(path: Path) -> bool:
    """Tell whether a cache file holds whole pickles, without loading them.

    A crash or a full disk can leave an empty or truncated file. Numba compiles again if a file is missing,
    but raises an error on a damaged one, in every later run.
    """
    # An index holds Numba's version and then its entries.
    pickles = 2 if path.suffix == ".nbi" else 1
    try:
        with path.open("rb") as file:
            for _ in range(pickles):
                list(pickletools.genops(file))
    except (FileNotFoundError, ValueError):
        return False
    return True
