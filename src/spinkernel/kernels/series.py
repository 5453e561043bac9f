"""A kernel of one or two components as its Fourier series, and the kernel file that stores it."""

from dataclasses import dataclass, field
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError
from spinkernel.files.storage import load_archive, save_archive
from spinkernel.hamiltonian import ORDER_STEP, PERIOD_DEG, orders
from spinkernel.kernels.caches import PairCache, pair_value
from spinkernel.kernels.identity import Source
from spinkernel.kernels.records import KernelRecord
from spinkernel.kernels.samples import checked_angles, is_pair
from spinkernel.memory import require_memory

FORMAT_VERSION = 2
"""The latest format of kernel files, which added `sines`. A kernel without them is written in format 1."""


@dataclass(frozen=True, eq=False)
class FourierKernel:
    """A kernel of one or two components, from `load_kernel` or `SpinKernel.series`. Call it as k(X, Y).

    With one component, k = Σ I[m] cos m(x − x′). With two,
    k = Σ c[m, m′, q] cos(m(x₁ − x₂) − m′(x₁′ − x₂′) + q(x₂ − x₂′)), and the first two axes have one length.

    Attributes:
        coefficients: I or c. Every axis runs over the even orders …, −2, 0, 2, …
        source: "simulated", "measured", "virtual" or "published".
        settings: a dict of what made it and what is known of its quality, in JSON types.
        unrepaired: the coefficients as fitted to noisy data, before their projection onto positive
            semidefinite kernels.
        incomplete: why the data do not determine the kernel yet. Such a kernel cannot be called.
        errors: the standard error of k on a regular grid that starts at 0 and spans one period. Its axis is
            x − x′, or its three are x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′.
        sines: like `coefficients`, for the sines of the same phases. Only the pure 2-D kernel of another
            Hamiltonian than Eq. 14 has them.
    """

    coefficients: np.ndarray
    source: Source = Source.SIMULATED
    settings: KernelRecord = field(default_factory=KernelRecord)
    unrepaired: np.ndarray | None = None
    incomplete: str = ""
    errors: np.ndarray | None = None
    sines: np.ndarray | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", Source(self.source))

    @property
    def components(self) -> int:
        """The number of angles in a sample: 1 or 2."""
        return 1 if self.coefficients.ndim == 1 else 2

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> np.ndarray:
        """Return the Gram matrix of (samples, components) angles in radians. Y defaults to X.

        Two single samples of the shape (components,) give one number, as `KernelRidge` and its like expect.
        Raises `InputError` for angles of another width, or if the kernel is incomplete.
        """
        if Y is not None and is_pair(X, Y):
            return pair_value(self, self.pair_cache, X, Y)
        return series_gram(self._series(), X, Y, normalise=True)

    def pair_cache(self, components: int) -> PairCache:
        """Make the cache that evaluates this kernel on single pairs of samples with this many components."""
        _require_width(self.coefficients, components)
        blocks = _folded_blocks(self._series())
        return PairCache(
            lambda angles: np.concatenate(_features(blocks, angles, normalise=True)),
            lambda left, right: left[0] @ right[1],
        )

    def _series(self) -> np.ndarray:
        """Return c such that k = Re Σ c exp(i phase), or raise `InputError` if the kernel is incomplete."""
        if self.incomplete:
            raise InputError(f"this {self.source} kernel is incomplete: {self.incomplete}")
        return self.coefficients if self.sines is None else self.coefficients - 1j * self.sines

    def standard_error(self, X: ArrayLike, Y: ArrayLike | None = None) -> np.ndarray:
        """Return the standard error of each entry of `kernel(X, Y)`, interpolated linearly in `errors`.

        A simulated kernel has no `errors`, and gives its largest error everywhere. Any other kernel without
        them raises `InputError`.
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
    """Evaluate the series Re Σ c exp(i phase) at every pair of samples, as a (len(X), len(Y)) matrix.

    Args:
        coefficients: c, laid out as in `FourierKernel`, which also gives the phases.
        X: (samples, components) angles in radians.
        Y: the same for the columns. It defaults to X.
        normalise: whether to divide by √(k(x, x) k(x′, x′)).
    """
    left, right = _checked_samples(coefficients, X, Y)
    blocks = _folded_blocks(coefficients)
    weighted, plain = _features(blocks, left, normalise=normalise)
    if right is not left:
        _, plain = _features(blocks, right, normalise=normalise)
    return weighted @ plain.T


def _checked_samples(
    coefficients: np.ndarray, X: ArrayLike, Y: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray]:
    """Check the angles, their number of components, and that their Gram matrix fits in memory."""
    left, right = checked_angles(X, Y)
    _require_width(coefficients, left.shape[1])
    require_memory(8 * len(left) * len(right), f"a Gram matrix of {len(left):,} by {len(right):,} samples")
    return left, right


def _require_width(coefficients: np.ndarray, width: int) -> None:
    """Raise `InputError` unless the series is one for `width` components."""
    if width != (components := 1 if coefficients.ndim == 1 else 2):
        raise InputError(f"this kernel takes {components} component(s), but X has {width}")


def _interpolated(grid: np.ndarray, angles: list[np.ndarray]) -> np.ndarray:
    """Interpolate linearly in a grid that spans one period on each axis, at an array of angles for each."""
    # Planning imports this module, and must not wait for SciPy.
    from scipy.ndimage import map_coordinates

    indices = [
        np.degrees(angle) / PERIOD_DEG % 1 * size for angle, size in zip(angles, grid.shape, strict=True)
    ]
    return map_coordinates(grid, np.broadcast_arrays(*indices), order=1, mode="grid-wrap")


def _folded_blocks(coefficients: np.ndarray) -> np.ndarray:
    """Rearrange the coefficients as c[q, m, m′] with q ≥ 0 only, which halves the work.

    Conjugating a term keeps its real part, so the terms of −q are added to those of q.
    """
    blocks = coefficients[:, None, None] if coefficients.ndim == 1 else np.moveaxis(coefficients, 2, 0)
    middle = len(blocks) // 2
    folded = blocks[middle:].copy()
    folded[1:] += np.flip(blocks[:middle]).conj()
    return folded


def _features(blocks: np.ndarray, angles: np.ndarray, *, normalise: bool) -> tuple[np.ndarray, np.ndarray]:
    """Factorise the series: return real matrices W and P, a row for each sample, with k = W Pᵀ.

    P holds the real and imaginary parts of exp(i m (x₁ − x₂) + i q x₂) for all q and m. W holds the same,
    multiplied by the coefficients `blocks` from `_folded_blocks`. `normalise` scales both to k(x, x) = 1.
    """
    inner = np.exp(1j * np.outer(angles[:, 0] - angles[:, -1], orders(blocks.shape[1])))
    outer = np.exp(1j * np.outer(angles[:, -1], ORDER_STEP * np.arange(len(blocks))))[:, :, None]
    shape = len(angles), len(blocks) * blocks.shape[1]
    weighted = (inner @ np.hstack(list(blocks))).reshape(len(angles), *blocks.shape[:2]) * outer
    weighted, plain = (terms.reshape(shape).view(float) for terms in (weighted, inner[:, None] * outer))
    if normalise:
        norms = np.sqrt(np.vecdot(weighted, plain))[:, None]
        weighted /= norms
        plain /= norms
    return weighted, plain


def save_kernel(path: str | PathLike[str], kernel: FourierKernel) -> None:
    """Write a kernel file, which `load_kernel` opens, and NumPy too. An old file is replaced atomically."""
    description = {
        "format_version": 1 if kernel.sines is None else 2,
        "source": kernel.source,
        "settings": kernel.settings,
        "incomplete": kernel.incomplete,
    }
    optional = {"unrepaired": kernel.unrepaired, "errors": kernel.errors, "sines": kernel.sines}
    present = {name: array for name, array in optional.items() if array is not None}
    save_archive(path, description, coefficients=kernel.coefficients, **present)


def load_kernel(path: str | PathLike[str]) -> FourierKernel:
    """Open a kernel of any source: a file under `results/kernels/`.

    Args:
        path: the `.npz` file, such as "results/kernels/measured/D1_N3.npz".

    Returns:
        A `FourierKernel`. `kernel(X, Y)` is the Gram matrix of (samples, components) angles in radians, and
        `kernel.source` and `kernel.settings` say what made it.

    Raises:
        InputError: if the file is damaged, is not a kernel file, or has a later release's format.
    """
    description, arrays = load_archive(path)
    if "coefficients" not in arrays or "format_version" not in description:
        raise InputError(f"{path}: not a kernel file")
    if (version := description["format_version"]) > FORMAT_VERSION:
        raise InputError(f"{path}: kernel format {version} needs a newer release of spinkernel")
    return FourierKernel(
        arrays["coefficients"],
        source=Source(description["source"]),
        settings=description["settings"],
        unrepaired=arrays.get("unrepaired"),
        incomplete=description["incomplete"],
        errors=arrays.get("errors"),
        sines=arrays.get("sines"),
    )
