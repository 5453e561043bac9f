"""A kernel with its training rows, whose states are simulated once for all predictions."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.kernels.angles import checked_angles
from spinkernel.kernels.shelf import Shelf
from spinkernel.simulation.computing import feature_map_of
from spinkernel.simulation.feature_blocks import (
    BLOCK_BYTES,
    Blocks,
    FeatureMap,
    GramSum,
    blocks_of,
    kept_blocks,
)
from spinkernel.simulation.spin_kernel import SpinKernel


class BoundKernel:
    """`bound()` is the Gram matrix of `rows`, and `bound(X)` is `kernel(X, rows)`.

    The rows' states are simulated at the first call, and kept: 512 MiB in memory, and the rest in a temporary
    file. A copy or pickle leaves them behind. Later changes to the kernel's parameters do not reach it.
    """

    def __init__(self, kernel: Callable[..., Any], rows: ArrayLike) -> None:
        self.kernel = SpinKernel(**vars(kernel.model())) if isinstance(kernel, SpinKernel) else kernel
        self.rows = checked_angles(rows, None)[0]

    def __call__(self, X: ArrayLike | None = None) -> np.ndarray:
        left, right = checked_angles(self.rows if X is None else X, self.rows)
        if not isinstance(self.kernel, SpinKernel) or left.shape[1] <= 2:
            return self.kernel(left, right)
        self.kernel.model().require_memory(left.shape[1], len(left), len(right))
        feature_map, kept = self._states
        total = GramSum(len(left), len(right))
        for part, columns in enumerate(kept):
            total.add(feature_map, columns if right is left else blocks_of(feature_map, part, left), columns)
        return total.normalised()

    def __getstate__(self) -> dict[str, Any]:
        return {"kernel": self.kernel, "rows": self.rows}

    @cached_property
    def _states(self) -> tuple[FeatureMap, list[Blocks]]:
        assert isinstance(self.kernel, SpinKernel)
        feature_map = feature_map_of(self.kernel.model(), self.rows.shape[1], len(self.rows))
        shelf = Shelf(2 * BLOCK_BYTES, len(self.rows) * feature_map.parts * feature_map.bytes_per_sample)
        return feature_map, [
            kept_blocks(feature_map, part, self.rows, shelf) for part in range(feature_map.parts)
        ]
