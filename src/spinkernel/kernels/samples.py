"""The input of every kernel: angles in radians, as arrays of samples or as one pair at a time."""

import os
import threading
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError
from spinkernel.kernels.disk_cache import DiskCache
from spinkernel.memory import GIB


def checked_angles(X: ArrayLike, Y: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
    """Both as float arrays of one width. They are one object where they hold the same samples."""
    left = _checked(X, "X")
    right = left if Y is None else _checked(Y, "Y")
    if left.shape[1] != right.shape[1]:
        raise InputError(f"X has {left.shape[1]} components and Y has {right.shape[1]}; they must match")
    return left, left if np.array_equal(left, right) else right


def _checked(values: ArrayLike, name: str) -> np.ndarray:
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is sparse, but a kernel takes dense angles; pass {name}.toarray()")
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        angles = np.array(values, float, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold real angles in radians: {error}") from error
    if angles.ndim != 2 or angles.shape[1] == 0:
        problem = f"{name} must have the shape (samples, components), not {angles.shape}"
        advice = f"pass {name}.reshape(-1, 1) for one component, or {name}.reshape(1, -1) for one sample"
        raise InputError(f"{problem}; {advice}" if angles.ndim == 1 else problem)
    if not np.isfinite(angles).all():
        row, column = np.argwhere(~np.isfinite(angles))[0]
        raise InputError(f"{name}[{row}, {column}] is {angles[row, column]}; angles must be finite, not NaN")
    return angles


# A search visits its candidates in turn, and a sum of kernels alternates between a few.
_MOST_KERNELS = 8
_MEMORY_BYTES = GIB // 4
# Past either limit, a kernel forgets its samples and starts again.
_MOST_BYTES, _MOST_SAMPLES = 16 * GIB, 100_000


class PairCache:
    """k(x, y) = `value(features(x), features(y))`, with each sample's features made once."""

    def __init__(
        self, features: Callable[[np.ndarray], np.ndarray], value: Callable[[np.ndarray, np.ndarray], float]
    ) -> None:
        self._features, self._value = features, value
        self._shelf, self._lock = DiskCache(_MEMORY_BYTES), threading.Lock()
        self._known: dict[bytes, Callable[[], np.ndarray]] = {}

    def __call__(self, x: np.ndarray, y: np.ndarray) -> float:
        return float(self._value(self._fetch(x), self._fetch(y)))

    def _fetch(self, sample: np.ndarray) -> np.ndarray:
        key = sample.tobytes()
        if fetch := self._known.get(key):
            return fetch()
        with self._lock:
            if self._shelf.bytes_kept > _MOST_BYTES or len(self._known) > _MOST_SAMPLES:
                self._shelf, self._known = DiskCache(_MEMORY_BYTES), {}
            if key not in self._known:
                self._known[key] = self._shelf.keep(self._features(checked_angles(sample[None], None)[0]))
            return self._known[key]()


_caches: dict[Hashable, PairCache] = {}
# A child must not write to its parent's files.
os.register_at_fork(after_in_child=_caches.clear)


def is_pair(X: ArrayLike, Y: ArrayLike | None) -> bool:
    """Whether these are two single samples, and not two tables of samples."""
    return _is_sample(X) and _is_sample(Y)


def pair_value(kernel: Hashable, make_cache: Callable[[int], PairCache], x: ArrayLike, y: ArrayLike) -> Any:
    """`kernel` stands for all that decides the kernel. `make_cache` is given the number of components."""
    left, right = np.asarray(x), np.asarray(y)
    if left.dtype != float or right.dtype != float or len(left) != len(right) or not len(left):
        (left,), (right,) = checked_angles(left[None], right[None])
    if (cache := _caches.get(key := (kernel, len(left)))) is None:
        cache = _caches.setdefault(key, make_cache(len(left)))
        for oldest in list(_caches)[:-_MOST_KERNELS]:
            _caches.pop(oldest, None)
    return cache(left, right)


def _is_sample(values: ArrayLike | None) -> bool:
    if isinstance(values, list | tuple):
        return bool(values) and np.isscalar(values[0])
    return getattr(values, "ndim", 0) == 1 and not hasattr(values, "toarray")
