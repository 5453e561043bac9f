"""The input of every kernel: samples in rows, angles in radians."""

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError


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
