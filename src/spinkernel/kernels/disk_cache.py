"""A cache of arrays that spills to a temporary file once it outgrows its memory."""

import mmap
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable
from functools import cached_property
from typing import IO

import numpy as np

from spinkernel.errors import InputError
from spinkernel.memory import GIB


class DiskCache:
    """The file goes when the shelf and all that fetches from it have gone."""

    def __init__(self, memory_bytes: int, expected_bytes: int = 0) -> None:
        """Raises `InputError` at once if the disk cannot take the rest of what is expected."""
        self.bytes_kept, self._memory_bytes = 0, memory_bytes
        if expected_bytes > memory_bytes:
            _require_disk(expected_bytes - memory_bytes)

    def keep(self, array: np.ndarray) -> Callable[[], np.ndarray]:
        """Returns the function that brings the array back."""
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
            size = skipped + count * dtype.itemsize
            mapped = mmap.mmap(self._file.fileno(), size, access=mmap.ACCESS_READ, offset=start - skipped)
            return np.frombuffer(mapped, dtype, count, skipped).reshape(shape)

        return fetch

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file


def _require_disk(size: int) -> None:
    folder = tempfile.gettempdir()
    if size > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"the samples' states need {size / GIB:,.1f} GiB more in {folder}, which has "
            f"{free / GIB:,.1f} GiB; set TMPDIR to a larger disk, or use fewer samples or spins"
        )
