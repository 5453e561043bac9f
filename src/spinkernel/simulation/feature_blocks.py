"""Pair up the samples' feature vectors in bounded memory, making each only once."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack

import numpy as np

from spinkernel.errors import InputError
from spinkernel.memory import GIB
from spinkernel.progress import with_progress

BLOCK_BYTES = 2**28
# Bounds the products of two blocks, which for few spins outgrow the blocks themselves.
_MOST_SAMPLES = 1024


def block_pairs(
    features: Callable[[np.ndarray], np.ndarray],
    left: np.ndarray,
    right: np.ndarray,
    *,
    bytes_per_sample: int,
) -> Iterator[tuple[slice, slice, np.ndarray, np.ndarray]]:
    """Rows, columns and their features, for each block of the Gram matrix; one triangle if `right is left`.

    The features of the shorter side wait in a temporary file where they outgrow memory.
    """
    if len(right) > len(left):
        for columns, rows, b, a in block_pairs(features, right, left, bytes_per_sample=bytes_per_sample):
            yield rows, columns, a, b
        return
    size = max(1, min(_MOST_SAMPLES, BLOCK_BYTES // bytes_per_sample))
    row_blocks, column_blocks = ([slice(i, i + size) for i in range(0, len(s), size)] for s in (left, right))
    with ExitStack() as stack:
        keep = _keeper(stack, len(right) * bytes_per_sample)
        kept = []
        if right is not left:
            kept = [
                (block, keep(features(right[block]))) for block in with_progress(column_blocks, "samples")
            ]
        for rows in with_progress(row_blocks, "samples"):
            current = features(left[rows])
            for columns, fetch in kept:
                yield rows, columns, current, fetch()
            if right is left:
                yield rows, rows, current, current
                kept.append((rows, keep(current)))


def _keeper(stack: ExitStack, size: int) -> Callable[[np.ndarray], Callable[[], np.ndarray]]:
    """A function that puts a block away, and returns the function that brings it back."""
    if size <= 2 * BLOCK_BYTES:
        return lambda block: lambda: block
    folder = tempfile.gettempdir()
    if size > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"the samples' states need {size / GIB:,.1f} GiB in {folder}, which has {free / GIB:,.1f} GiB; "
            "set TMPDIR to a larger disk, or use fewer samples or spins"
        )
    file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115

    def keep(block: np.ndarray) -> Callable[[], np.ndarray]:
        position = file.seek(0, 2)
        np.save(file, block)

        def fetch() -> np.ndarray:
            file.seek(position)
            return np.load(file)

        return fetch

    return keep
