"""The paper's own fits on variants of its kernel, for the studies of shortcuts and of robustness."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from spinkernel.config.paper import DatasetSettings, RidgeSettings, SvmSettings
from spinkernel.kernels.series import FourierKernel, load_kernel
from spinkernel.open_questions.problems import papers_draws
from spinkernel.open_questions.variants import EXACT, VariantKernel
from spinkernel.paper.claims.shapes import width_deg
from spinkernel.paper.classification import fit_svm
from spinkernel.paper.datasets import Dataset
from spinkernel.paper.regression import fit_ridge

# Points along each component of the grid on which two kernels are compared.
_GRID_POINTS = {1: 180, 2: 24}


def variant_scores(
    variants: Sequence[VariantKernel],
    datasets: DatasetSettings,
    ridge: RidgeSettings,
    svm: SvmSettings,
    *,
    compared: bool,
) -> Iterator[dict[str, Any]]:
    """Fit each draw of the paper's tasks with each kernel, and yield a row for each fit.

    Kernels of one component do the regressions, and those of two the classifications. With `compared`, a row
    also has the kernel's largest `deviation` from the pure, exactly evolved kernel of the same τ.
    """
    draws = {1: papers_draws("regression", datasets), 2: papers_draws("classification", datasets)}
    for variant in variants:
        kernel, system = load_kernel(variant.path), variant.system
        labels: dict[str, Any] = {"components": variant.components, "tau": variant.tau, "spins": system.spins}
        labels |= {"variant": variant.variant, "step": system.step, "coupling_seed": system.couplings.seed}
        labels |= {"width_deg": width_deg(kernel) if kernel.components == 1 else None}
        if compared:
            exact = load_kernel(replace(variant, variant=EXACT).path)
            labels |= {"deviation": largest_deviation(kernel, exact), "own_tau": kernel.settings["tau"]}
        for task, of_task in draws[kernel.components].items():
            for seed, dataset in of_task.items():
                for fit in _fits(kernel, dataset, ridge, svm):
                    yield labels | {"task": task, "seed": seed} | fit


def largest_deviation(kernel: FourierKernel, reference: FourierKernel) -> float:
    """Return the largest difference in k between two kernels, on a grid over the whole period."""
    axis = np.linspace(0, np.pi, _GRID_POINTS[kernel.components], endpoint=False)
    x = np.array(list(product(axis, repeat=kernel.components)))
    return np.abs(kernel(x) - reference(x)).max()


def _fits(
    kernel: FourierKernel, dataset: Dataset, ridge: RidgeSettings, svm: SvmSettings
) -> Iterator[dict[str, float]]:
    """Yield the paper's loss and the held-out score at each minimum λ or each C, the default first."""
    gram = kernel(dataset.all_points.x, dataset.training.x)
    if kernel.components == 1:
        for fit in fit_ridge(gram, dataset, ridge):
            yield {
                "setting": fit.min_alpha,
                "loss": fit.error,
                "held_out": fit.held_out_error,
                "capped": False,
            }
    else:
        for machine in fit_svm(gram, dataset, svm.penalties, svm.max_iterations):
            yield {
                "setting": machine.penalty,
                "loss": machine.hinge_loss,
                "held_out": machine.held_out_accuracy,
                "capped": machine.capped,
            }
