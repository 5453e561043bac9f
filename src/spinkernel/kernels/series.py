"""A kernel of one or two components as its Fourier series."""

import math
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError
from spinkernel.hamiltonian import ORDER_STEP, PERIOD_DEG, orders
from spinkernel.kernels.angles import checked_angles
from spinkernel.kernels.identity import Source
from spinkernel.kernels.records import KernelRecord
from spinkernel.memory import require_memory


@dataclass(frozen=True, eq=False)
class FourierKernel:
    """A kernel of one or two components, from `load_kernel` or `SpinKernel.series`. Call it as k(X, Y).

    One component: k = Σ I[m] cos m(x − x′).
    Two: k = Σ c[m, m′, q] cos(m(x₁ − x₂) − m′(x₁′ − x₂′) + q(x₂ − x₂′)), the first two axes of one length.

    Attributes:
        coefficients: I or c. Every axis runs over the even orders …, −2, 0, 2, …
        source: "simulated", "measured" or "virtual".
        settings: a dict of what made it and what is known of its quality, in JSON types.
        unrepaired: the coefficients as fitted to noisy data, before they were made a valid kernel.
        incomplete: why the data do not determine the kernel yet. Such a kernel cannot be called.
        errors: the standard error of k on a regular grid that starts at 0 and spans one period. Its axis is
            x − x′, or its three are x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′.
    """

    coefficients: np.ndarray
    source: str = Source.SIMULATED
    settings: Any = field(default_factory=KernelRecord)
    unrepaired: np.ndarray | None = None
    incomplete: str = ""
    errors: np.ndarray | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", Source(self.source))

    @property
    def components(self) -> int:
        """How many angles a sample has: 1 or 2."""
        return 1 if self.coefficients.ndim == 1 else 2

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> np.ndarray:
        """The Gram matrix of (samples, components) angles in radians, with k(x, x) = 1. Y defaults to X.

        Raises `InputError` for angles of another width, or if the kernel is incomplete.
        """
        if self.incomplete:
            raise InputError(f"this {self.source} kernel is incomplete: {self.incomplete}")
        return series_gram(self.coefficients, X, Y, normalise=True)

    def standard_error(self, X: ArrayLike, Y: ArrayLike | None = None) -> np.ndarray:
        """Of each entry of `kernel(X, Y)`, interpolated linearly in `errors`.

        Without those, a simulated kernel gives its largest error everywhere, and others raise `InputError`.
        """
        left, right = _checked_samples(self.coefficients, X, Y)
        if self.errors is None:
            if "standard_error" not in self.settings:
                raise InputError(f"this {self.source} kernel does not record its standard error")
            return np.full((len(left), len(right)), self.settings["standard_error"])
        differences = [left[:, -1:] - right[:, -1]]
        if self.components == 2:
            differences = [left[:, :1] - left[:, 1:], right[:, 0] - right[:, 1], *differences]
        return _interpolated(self.errors, differences)


def series_gram(
    coefficients: np.ndarray, X: ArrayLike, Y: ArrayLike | None = None, *, normalise: bool = False
) -> np.ndarray:
    """The series at every pair of samples. `normalise` divides by √(k(x, x) k(x′, x′))."""
    left, right = _checked_samples(coefficients, X, Y)
    blocks = _folded_blocks(coefficients)
    left_features = _features(blocks, left)
    right_features = left_features if right is left else _features(blocks, right)
    if normalise:
        left_features = left_features / _norms(blocks, left_features)
        right_features = left_features if right is left else right_features / _norms(blocks, right_features)
    return _flat(left_features @ blocks) @ _flat(right_features).T


def _checked_samples(
    coefficients: np.ndarray, X: ArrayLike, Y: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray]:
    left, right = checked_angles(X, Y)
    components = 1 if coefficients.ndim == 1 else 2
    if left.shape[1] != components:
        raise InputError(f"this kernel takes {components} component(s), but X has {left.shape[1]}")
    require_memory(8 * len(left) * len(right), f"a Gram matrix of {len(left):,} by {len(right):,} samples")
    return left, right


def _interpolated(grid: np.ndarray, angles: list[np.ndarray]) -> np.ndarray:
    """Between the points of a grid over one period, at one array of angles for each axis."""
    neighbours = []
    for angle, size in zip(angles, grid.shape, strict=True):
        below, beyond = np.divmod(np.degrees(angle) / PERIOD_DEG * size, 1)
        neighbours.append([(below.astype(int) % size, 1 - beyond), ((below.astype(int) + 1) % size, beyond)])
    values = np.zeros(np.broadcast_shapes(*(angle.shape for angle in angles)))
    for corner in product(*neighbours):
        places, weights = zip(*corner, strict=True)
        values += grid[places] * math.prod(weights)
    return values


def _folded_blocks(coefficients: np.ndarray) -> np.ndarray:
    """c[q, m, m′] for q ≥ 0 only: a cosine is even, so the terms of −q join those of q."""
    blocks = coefficients[:, None, None] if coefficients.ndim == 1 else np.moveaxis(coefficients, 2, 0)
    middle = len(blocks) // 2
    folded = blocks[middle:].copy()
    folded[1:] += np.flip(blocks[:middle])
    return folded


def _features(blocks: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """The cosines and sines of each sample's phases, as (2, q, samples, m)."""
    inner = np.exp(1j * np.outer(angles[:, 0] - angles[:, -1], orders(blocks.shape[1])))
    outer = np.exp(1j * np.outer(ORDER_STEP * np.arange(len(blocks)), angles[:, -1]))
    waves = outer[:, :, None] * inner
    return np.stack([waves.real, waves.imag])


def _norms(blocks: np.ndarray, features: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("cqsm,cqsm->s", features @ blocks, features))[:, None]


def _flat(features: np.ndarray) -> np.ndarray:
    parts, q_orders, samples, m_orders = features.shape
    return np.moveaxis(features, 2, 0).reshape(samples, parts * q_orders * m_orders)
