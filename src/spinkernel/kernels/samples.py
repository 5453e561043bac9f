"""Checks of a kernel's input: angles in radians, as arrays of samples or as one pair of samples."""

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError


def checked_angles(X: ArrayLike, Y: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
    """Return X and Y as float arrays of (samples, components), or raise `InputError`.

    Y defaults to X. Where both hold the same samples, the two results are one object, so that a caller can
    tell a symmetric Gram matrix by `left is right`.
    """
    left = _checked(X, "X")
    right = left if Y is None else _checked(Y, "Y")
    if left.shape[1] != right.shape[1]:
        raise InputError(f"X has {left.shape[1]} components and Y has {right.shape[1]}; they must match")
    return left, left if np.array_equal(left, right) else right


def _checked(values: ArrayLike, name: str) -> np.ndarray:
    """Copy one argument to a finite 2-D float array. `name` is its name in error messages."""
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


def is_pair(X: ArrayLike, Y: ArrayLike | None) -> bool:
    """Tell whether X and Y are two single samples, as `KernelRidge` passes them, and not two tables."""
    return _is_sample(X) and _is_sample(Y)


def _is_sample(values: ArrayLike | None) -> bool:
    """Tell whether the values are dense and one-dimensional, without copying them."""
    if isinstance(values, list | tuple):
        return bool(values) and np.isscalar(values[0])
    return getattr(values, "ndim", 0) == 1 and not hasattr(values, "toarray")
