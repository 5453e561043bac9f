"""Numba compilation, cached where neither an edit nor another CPU can pick up the wrong code."""

import hashlib
import inspect
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from llvmlite import binding
from numba.core.caching import FunctionCache
from numba.core.codegen import get_host_cpu_features


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first call. The function runs without the GIL and must not allocate arrays."""
    shared_folder = numba.config.CACHE_DIR
    root = Path(shared_folder or platformdirs.user_cache_dir()) / "spinkernel"
    folder = root / _cache_key(Path(inspect.getfile(function)).parent)
    # Numba reads its cache folder when it wraps a function.
    numba.config.CACHE_DIR = str(folder)
    try:
        dispatcher = numba.njit(nogil=True, error_model="numpy", _nrt=False)(function)
        if _is_writable(folder):
            dispatcher._cache = _QuickCache(function)
        return dispatcher
    finally:
        numba.config.CACHE_DIR = shared_folder


class _QuickCache(FunctionCache):
    """Numba's own cache first imports all that compiling needs, SciPy included: a third of a short job."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return self._load_overload(signature, context)
        except OSError:
            return None


@cache
def _is_writable(folder: Path) -> bool:
    """Where it is not, each process compiles for itself: Numba's other places could serve stale code."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@cache
def _cache_key(package: Path) -> str:
    """Numba watches only the function's own file, and machines that share a disk race for its file names."""
    cpu = numba.config.CPU_NAME or binding.get_host_cpu_name()
    features = numba.config.CPU_FEATURES or get_host_cpu_features()
    sources = [path.read_bytes() for path in (Path(__file__), *sorted(package.glob("*.py")))]
    digest = hashlib.sha256(b"".join([features.encode(), numba.__version__.encode(), *sources]))
    return f"{cpu}-{digest.hexdigest()[:16]}"
