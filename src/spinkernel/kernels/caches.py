"""Caches of the samples' features, so that each sample is simulated only once."""

import mmap
import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError
from spinkernel.kernels.samples import checked_angles
from spinkernel.memory import GIB


class DiskCache:
    """Keeps arrays in memory up to a limit, and further ones in a temporary file.

    The file is deleted once neither the cache nor any function from `keep` is referred to.

    Args:
        memory_bytes: how much may stay in memory.
        expected_bytes: how much will be stored in all. If the disk cannot take it, `InputError` is raised
            now.
    """

    def __init__(self, memory_bytes: int, expected_bytes: int = 0) -> None:
        self.bytes_kept, self._memory_bytes = 0, memory_bytes
        if expected_bytes > memory_bytes:
            _require_disk(expected_bytes - memory_bytes)

    def keep(self, array: np.ndarray) -> Callable[[], np.ndarray]:
        """Store an array, and return a function that gives it back."""
        self.bytes_kept += array.nbytes
        if self.bytes_kept <= self._memory_bytes:
            return lambda: array
        _require_disk(array.nbytes)
        start, shape, dtype = self._file.seek(0, os.SEEK_END), array.shape, array.dtype
        self._file.write(np.ascontiguousarray(array).data)
        self._file.flush()
        skipped, count = start % mmap.ALLOCATIONGRANULARITY, array.size

        # Mapped only while in use, so that the process's resident memory stays small.
        def fetch() -> np.ndarray:
            """Return the array as a read-only memory map of its part of the file."""
            size = skipped + count * dtype.itemsize
            mapped = mmap.mmap(self._file.fileno(), size, access=mmap.ACCESS_READ, offset=start - skipped)
            return np.frombuffer(mapped, dtype, count, skipped).reshape(shape)

        return fetch

    @cached_property
    def _file(self) -> IO[bytes]:
        """The temporary file, which is opened when the first array does not fit in memory."""
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file


def _require_disk(size: int) -> None:
    """Raise `InputError` unless the temporary folder has this many bytes free."""
    folder = tempfile.gettempdir()
    if size > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"the samples' states need {size / GIB:,.1f} GiB more in {folder}, which has "
            f"{free / GIB:,.1f} GiB; set TMPDIR to a larger disk, or use fewer samples or spins"
        )


# A grid search visits its candidates in turn, and a sum of kernels alternates between a few.
_MOST_KERNELS = 8
_MEMORY_BYTES = GIB // 4
# Past either limit, a kernel forgets its samples and starts again.
_MOST_BYTES, _MOST_SAMPLES = 16 * GIB, 100_000


class PairCache:
    """Evaluates a kernel on one pair of samples at a time, and computes each sample's features once.

    Args:
        features: maps the angles of one sample, as (1, components), to its features.
        value: maps the features of two samples to k.
    """

    def __init__(
        self, features: Callable[[np.ndarray], np.ndarray], value: Callable[[np.ndarray, np.ndarray], float]
    ) -> None:
        self._features, self._value = features, value
        self._store, self._lock = DiskCache(_MEMORY_BYTES), threading.Lock()
        self._known: dict[bytes, Callable[[], np.ndarray]] = {}

    def __call__(self, x: np.ndarray, y: np.ndarray) -> float:
        """Return k(x, y) for two single samples of angles in radians."""
        return float(self._value(self._fetch(x), self._fetch(y)))

    def _fetch(self, sample: np.ndarray) -> np.ndarray:
        """Return a sample's features, from the cache if they are there."""
        key = sample.tobytes()
        if fetch := self._known.get(key):
            return fetch()
        with self._lock:
            if self._store.bytes_kept > _MOST_BYTES or len(self._known) > _MOST_SAMPLES:
                self._store, self._known = DiskCache(_MEMORY_BYTES), {}
            if key not in self._known:
                self._known[key] = self._store.keep(self._features(checked_angles(sample[None], None)[0]))
            return self._known[key]()


_caches: dict[Hashable, PairCache] = {}
# A forked process must not write to its parent's files.
os.register_at_fork(after_in_child=_caches.clear)


def pair_value(kernel: Hashable, make_cache: Callable[[int], PairCache], x: ArrayLike, y: ArrayLike) -> Any:
    """Return k(x, y) for two single samples, through the process's `PairCache` for that kernel.

    Args:
        kernel: a key that is equal only for equal kernels.
        make_cache: makes the kernel's cache, given the number of components, if there is none yet.
        x: the angles of one sample, in radians.
        y: those of the other.
    """
    left, right = np.asarray(x), np.asarray(y)
    if left.dtype != float or right.dtype != float or len(left) != len(right) or not len(left):
        (left,), (right,) = checked_angles(left[None], right[None])
    if (cache := _caches.get(key := (kernel, len(left)))) is None:
        cache = _caches.setdefault(key, make_cache(len(left)))
        for oldest in list(_caches)[:-_MOST_KERNELS]:
            _caches.pop(oldest, None)
    return cache(left, right)
