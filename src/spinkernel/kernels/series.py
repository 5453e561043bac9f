"""A kernel of one or two components as its Fourier series."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError
from spinkernel.hamiltonian import orders
from spinkernel.kernels.angles import checked_angles
from spinkernel.memory import require_memory


@dataclass(frozen=True, eq=False)
class FourierKernel:
    """Called like any kernel. Every axis of `coefficients` runs over `orders(length)`.

    One component: k = Σ I[m] cos m(x − x′).
    Two: k = Σ c[m, m′, q] cos(m(x₁ − x₂) − m′(x₁′ − x₂′) + q(x₂ − x₂′)), the first two axes of one length.
    """

    coefficients: np.ndarray
    source: str = "simulated"
    """Where it came from: "simulated", "measured" or "virtual"."""
    settings: dict[str, Any] = field(default_factory=dict)
    """What made it, and what is known of its quality, in JSON types."""
    unrepaired: np.ndarray | None = None
    """The coefficients as fitted to noisy data, before they were made a valid kernel."""
    incomplete: str = ""
    """Why the data do not determine the kernel yet. Such a kernel cannot be called."""

    @property
    def components(self) -> int:
        return 1 if self.coefficients.ndim == 1 else 2

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> np.ndarray:
        """The Gram matrix of (samples, components) angles in radians, with k(x, x) = 1."""
        if self.incomplete:
            raise InputError(f"this {self.source} kernel is incomplete: {self.incomplete}")
        return series_gram(self.coefficients, X, Y, normalise=True)


def series_gram(
    coefficients: np.ndarray, X: ArrayLike, Y: ArrayLike | None = None, *, normalise: bool = False
) -> np.ndarray:
    """The series at every pair of samples. `normalise` divides by √(k(x, x) k(x′, x′))."""
    left, right = checked_angles(X, Y)
    components = 1 if coefficients.ndim == 1 else 2
    if left.shape[1] != components:
        raise InputError(f"this kernel takes {components} component(s), but X has {left.shape[1]}")
    require_memory(8 * len(left) * len(right), f"a Gram matrix of {len(left):,} by {len(right):,} samples")
    blocks = _folded_blocks(coefficients)
    left_features = _features(blocks, left)
    right_features = left_features if right is left else _features(blocks, right)
    if normalise:
        left_features = left_features / _norms(blocks, left_features)
        right_features = left_features if right is left else right_features / _norms(blocks, right_features)
    return _flat(left_features @ blocks) @ _flat(right_features).T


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
    outer = np.exp(1j * np.outer(2 * np.arange(len(blocks)), angles[:, -1]))
    waves = outer[:, :, None] * inner
    return np.stack([waves.real, waves.imag])


def _norms(blocks: np.ndarray, features: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("cqsm,cqsm->s", features @ blocks, features))[:, None]


def _flat(features: np.ndarray) -> np.ndarray:
    parts, q_orders, samples, m_orders = features.shape
    return np.moveaxis(features, 2, 0).reshape(samples, parts * q_orders * m_orders)
