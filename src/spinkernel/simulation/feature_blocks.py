"""Gram matrices from the samples' features, in bounded memory and making each sample's only once."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol

import numpy as np

from spinkernel.kernels.disk_cache import DiskCache
from spinkernel.progress import with_progress

BLOCK_BYTES = 2**28
# Bounds the products of two blocks, which for few spins outgrow the blocks themselves.
_MOST_SAMPLES = 1024

Blocks = Sequence[tuple[slice, Callable[[], np.ndarray]]]
"""Runs of samples, each with the function that gives its features."""


class FeatureMap(Protocol):
    """k(x, x′) is the sum of the features' `products` over all parts, scaled so that k(x, x) = 1."""

    parts: int
    bytes_per_sample: int
    """Of one part."""

    def features(self, part: int, angles: np.ndarray) -> np.ndarray: ...

    @staticmethod
    def products(left: np.ndarray, right: np.ndarray) -> np.ndarray: ...

    @staticmethod
    def squares(features: np.ndarray) -> np.ndarray:
        """Each sample's product with itself."""


class GramSum:
    """A Gram matrix before it is scaled, and each sample's product with itself."""

    def __init__(self, rows: int, columns: int) -> None:
        self.products = np.zeros((rows, columns))
        self.row_squares, self.column_squares = np.zeros(rows), np.zeros(columns)

    def add(self, kind: FeatureMap | type[FeatureMap], rows: Blocks, columns: Blocks) -> None:
        """One part. Each block of rows is fetched once. Where `columns is rows`, one triangle is computed."""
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
        """The Gram matrix, made in the place of the sums."""
        if self.products.size:
            self.products /= np.sqrt(self.row_squares)[:, None]
            self.products /= np.sqrt(self.column_squares)
        return self.products


def gram_sum(feature_map: FeatureMap, parts: Iterable[int], left: np.ndarray, right: np.ndarray) -> GramSum:
    """The features of the shorter side are kept, and those of the longer one pass by."""
    if len(right) > len(left):
        total = gram_sum(feature_map, parts, right, left)
        total.products = np.ascontiguousarray(total.products.T)
        total.row_squares, total.column_squares = total.column_squares, total.row_squares
        return total
    total = GramSum(len(left), len(right))
    for part in with_progress(list(parts), "probes"):
        columns = kept_blocks(
            feature_map, part, right, DiskCache(2 * BLOCK_BYTES, len(right) * feature_map.bytes_per_sample)
        )
        total.add(feature_map, columns if right is left else blocks_of(feature_map, part, left), columns)
        del columns
    return total


def blocks_of(feature_map: FeatureMap, part: int, angles: np.ndarray) -> Blocks:
    """Each is simulated when it is fetched."""
    size = max(1, min(_MOST_SAMPLES, BLOCK_BYTES // feature_map.bytes_per_sample))
    runs = [slice(start, start + size) for start in range(0, len(angles), size)]
    return [(run, partial(feature_map.features, part, angles[run])) for run in runs]


def kept_blocks(feature_map: FeatureMap, part: int, angles: np.ndarray, shelf: DiskCache) -> Blocks:
    """All are simulated now, and wait on the shelf."""
    blocks = with_progress(blocks_of(feature_map, part, angles), "samples")
    return [(run, shelf.keep(simulate())) for run, simulate in blocks]
