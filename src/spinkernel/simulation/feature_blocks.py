"""Gram matrices from the samples' features, block by block, in bounded memory.

Each sample's features are computed only once.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol

import numpy as np

from spinkernel.kernels.caches import DiskCache
from spinkernel.progress import with_progress

BLOCK_BYTES = 2**28
# Bounds the products of two blocks, which for few spins outgrow the blocks themselves.
_MOST_SAMPLES = 1024

Blocks = Sequence[tuple[slice, Callable[[], np.ndarray]]]
"""Consecutive slices of the samples, each with a function that returns its features."""


class FeatureMap(Protocol):
    """A kernel as a sum over `parts` of the `products` of features, scaled so that k(x, x) = 1."""

    parts: int
    bytes_per_sample: int
    """The size of one sample's features in one part."""

    def features(self, part: int, angles: np.ndarray) -> np.ndarray:
        """Simulate one part of the features of (samples, components) angles, with a row for each sample."""

    @staticmethod
    def products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Return this part's unscaled kernel for each pair of a row of `left` and a row of `right`."""

    @staticmethod
    def squares(features: np.ndarray) -> np.ndarray:
        """Return each sample's product with itself."""


class GramSum:
    """An unscaled Gram matrix that is summed over the parts, with each sample's product with itself."""

    def __init__(self, rows: int, columns: int) -> None:
        self.products = np.zeros((rows, columns))
        self.row_squares, self.column_squares = np.zeros(rows), np.zeros(columns)

    def add(self, kind: FeatureMap | type[FeatureMap], rows: Blocks, columns: Blocks) -> None:
        """Add one part, with the `products` of `kind`.

        Each block of rows is fetched once. Where `columns is rows`, only one triangle is computed.
        """
        for number, (down, fetch_left) in enumerate(with_progress(rows, "samples")):
            left = fetch_left()
            self.row_squares[down] += kind.squares(left)
            for across, fetch_right in columns[: number + 1] if columns is rows else columns:
                right = left if fetch_right is fetch_left else fetch_right()
                block = kind.products(left, right)
                self.products[down, across] += block
                if columns is rows and right is not left:
                    self.products[across, down] += block.T
                if number == len(rows) - 1:
                    self.column_squares[across] += kind.squares(right)

    def normalised(self) -> np.ndarray:
        """Divide the sums in place by √(k(x, x) k(x′, x′)), and return them as the Gram matrix."""
        if self.products.size:
            self.products /= np.sqrt(self.row_squares)[:, None]
            self.products /= np.sqrt(self.column_squares)
        return self.products


def gram_sum(feature_map: FeatureMap, parts: Iterable[int], left: np.ndarray, right: np.ndarray) -> GramSum:
    """Sum these parts of the Gram matrix of two arrays of angles.

    The features of the shorter array are cached, and those of the longer one are used block by block.
    """
    if len(right) > len(left):
        total = gram_sum(feature_map, parts, right, left)
        total.products = np.ascontiguousarray(total.products.T)
        total.row_squares, total.column_squares = total.column_squares, total.row_squares
        return total
    total = GramSum(len(left), len(right))
    for part in with_progress(list(parts), "probes"):
        columns = cached_blocks(
            feature_map, part, right, DiskCache(2 * BLOCK_BYTES, len(right) * feature_map.bytes_per_sample)
        )
        total.add(feature_map, columns if right is left else lazy_blocks(feature_map, part, left), columns)
        del columns
    return total


def lazy_blocks(feature_map: FeatureMap, part: int, angles: np.ndarray) -> Blocks:
    """Divide the samples into blocks, each of which is simulated whenever it is fetched."""
    size = max(1, min(_MOST_SAMPLES, BLOCK_BYTES // feature_map.bytes_per_sample))
    slices = [slice(start, start + size) for start in range(0, len(angles), size)]
    return [(samples, partial(feature_map.features, part, angles[samples])) for samples in slices]


def cached_blocks(feature_map: FeatureMap, part: int, angles: np.ndarray, cache: DiskCache) -> Blocks:
    """Divide the samples into blocks, simulate them all now, and keep their features in the cache."""
    blocks = with_progress(lazy_blocks(feature_map, part, angles), "samples")
    return [(samples, cache.keep(simulate())) for samples, simulate in blocks]
