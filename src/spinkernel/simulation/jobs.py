"""What the workflow's jobs simulate: a configured kernel as a whole, or in chunks that are then joined."""

import hashlib
from collections.abc import Sequence
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError
from spinkernel.files.storage import load_archive, save_archive
from spinkernel.hamiltonian import PERIOD_DEG
from spinkernel.kernels.samples import checked_angles
from spinkernel.kernels.series import FourierKernel
from spinkernel.simulation.chunk_plan import ChunkPlan
from spinkernel.simulation.feature_blocks import GramSum, gram_sum
from spinkernel.simulation.pure import PureFeatures, pure_series, second_branches, series_of_branches
from spinkernel.simulation.spin_kernel import (
    SpinKernel,
    error_of_mean,
    feature_map_of,
    propagator_of,
    series_draws,
    series_of_draws,
)
from spinkernel.simulation.spin_model import SpinModel
from spinkernel.simulation.spin_system import SpinSystem
from spinkernel.simulation.thermal import ThermalFeatures, thermal_series

File = str | PathLike[str]


def spin_kernel(system: SpinSystem, tau: float) -> SpinKernel:
    """Return the system's `SpinKernel` at this τ, or raise `InputError` if its step is too coarse."""
    return SpinKernel(**vars(system.model(tau)))


def series_with_error(kernel: SpinKernel, components: int) -> FourierKernel:
    """Simulate the series for a kernel file, with its `standard_error` in its settings.

    That is the largest error on a grid of inputs, and 0 for an exact kernel.
    """
    model = kernel.model()
    return recorded_series(model, series_draws(model, components, 0, model.draws_for_an_error(components)))


def recorded_series(model: SpinModel, draws: np.ndarray) -> FourierKernel:
    """Make the series of `series_with_error` from the coefficients of all draws, along the first axis.

    The kernel is the mean of as many draws as the tolerance needs. The error uses all of them.
    """
    components = 1 if draws.ndim == 2 else 2
    used, error = model.draws(components), 0.0
    if model.is_estimate:
        axis = np.linspace(0, np.radians(PERIOD_DEG), 256 if components == 1 else 16, endpoint=False)
        grid = np.stack(np.meshgrid(*[axis] * components), axis=-1).reshape(-1, components)
        error = float(error_of_mean((FourierKernel(draw)(grid) for draw in draws), used).max())
    series = series_of_draws(model, draws[:used])
    series.settings["standard_error"] = error
    return series


def save_series_chunk(path: File, plan: ChunkPlan, chunk: int) -> None:
    """Simulate one chunk of a series, numbered from 0, and write it to an `.npz` file.

    A chunk of a thermal series holds its terms' sum for each draw, and one of a pure series its branches.
    """
    model, share = plan.model, plan.share(chunk)
    model.require_memory(plan.components)
    propagator, sectors = propagator_of(model), model.spins // 2 + 1
    if model.state == "thermal":
        values = np.zeros(
            (model.draws_for_an_error(plan.components), *[2 * sectors - 1] * (2 * plan.components - 1))
        )
        single = model.in_single_precision(plan.components)
        for draw in {term // sectors for term in share}:
            flips = [term % sectors for term in share if term // sectors == draw]
            values[draw] = thermal_series(
                propagator, plan.components, [model.seed, draw], flips, single_precision=single
            )
    elif plan.components == 2:
        values = second_branches(propagator, np.array(share))
    else:
        values = pure_series(propagator, 1)[None]
    save_archive(path, _description(plan, chunk), values=values)


def join_series(paths: Sequence[File], plan: ChunkPlan) -> FourierKernel:
    """Join the files of all chunks, in their order, into the result of `series_with_error`."""
    _require_all(paths, plan)
    chunks = (_load(path, _description(plan, chunk))["values"] for chunk, path in enumerate(paths))
    if plan.model.state == "thermal" or plan.components == 1:
        return recorded_series(plan.model, sum(chunks, np.zeros(())))
    dtype = float if plan.model.anisotropy.is_double_quantum else complex
    branches = np.empty((plan.model.spins // 2 + 1, 1 << plan.model.spins - 1), dtype)
    for chunk, values in enumerate(chunks):
        branches[plan.share(chunk)] = values
    return recorded_series(plan.model, series_of_branches(branches)[None])


def save_gram_chunk(path: File, plan: ChunkPlan, chunk: int, X: ArrayLike) -> None:
    """Simulate one chunk of the Gram matrix of X, numbered from 0, and write it to an `.npz` file.

    X holds the angles of all samples, of three components or more. The file holds the features of the chunk's
    samples, or the sum of the chunk's parts of the whole matrix.
    """
    angles, share = _checked(X, plan), plan.share(chunk)
    samples = len(share) if plan.by_samples else len(angles)
    plan.model.require_memory(plan.components, samples)
    feature_map = feature_map_of(plan.model, plan.components, samples)
    description = _description(plan, chunk, angles)
    if plan.by_samples:
        parts = [feature_map.features(part, angles[share]) for part in range(feature_map.parts)]
        save_archive(path, description, values=parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1))
    else:
        total = gram_sum(feature_map, share, angles, angles)
        save_archive(path, description, values=total.products)


def join_gram(paths: Sequence[File], plan: ChunkPlan, X: ArrayLike) -> np.ndarray:
    """Join the files of all chunks, in their order, into the Gram matrix `kernel(X)`."""
    _require_all(paths, plan)
    angles, total = _checked(X, plan), GramSum(plan.samples, plan.samples)

    def values(chunk: int) -> np.ndarray:
        """Load a chunk's features, or its part of the matrix."""
        return _load(paths[chunk], _description(plan, chunk, angles))["values"]

    if plan.by_samples:
        shares = [plan.share(chunk) for chunk in range(plan.count)]
        blocks = [
            (slice(share.start, share.stop), partial(values, chunk)) for chunk, share in enumerate(shares)
        ]
        total.add(PureFeatures if plan.model.state == "pure" else ThermalFeatures, blocks, blocks)
    else:
        for chunk in range(plan.count):
            total.products += values(chunk)
        total.row_squares = total.column_squares = total.products.diagonal().copy()
    return total.normalised()


def _description(plan: ChunkPlan, chunk: int, angles: np.ndarray | None = None) -> dict[str, Any]:
    """Describe a chunk, so that its file can be told from those of other kernels, samples and plans."""
    samples = None if angles is None else hashlib.sha256(angles.tobytes()).hexdigest()
    division = {
        "components": plan.components,
        "chunk": chunk,
        "chunks": plan.count,
        "by_samples": plan.by_samples,
    }
    return {"settings": plan.model.record(), "samples": samples, **division}


def _load(path: File, description: dict[str, Any]) -> dict[str, np.ndarray]:
    """Load a chunk's arrays, or raise `InputError` if its file has another description."""
    found, arrays = load_archive(path)
    if found != description:
        raise InputError(f"{path}: is not chunk {description['chunk']} of this kernel and these samples")
    return arrays


def _require_all(paths: Sequence[File], plan: ChunkPlan) -> None:
    """Raise `InputError` unless there is a file for each chunk."""
    if len(paths) != plan.count:
        raise InputError(f"this kernel has {plan.count} chunks, but {len(paths)} are given")


def _checked(X: ArrayLike, plan: ChunkPlan) -> np.ndarray:
    """Return X as angles, or raise `InputError` if the plan is for another shape."""
    angles = checked_angles(X, None)[0]
    if angles.shape != (plan.samples, plan.components) or plan.components <= 2:
        raise InputError(
            f"the chunks are planned for {plan.samples} samples of {plan.components} components, which must "
            f"be three or more, but X has the shape {angles.shape}"
        )
    return angles
