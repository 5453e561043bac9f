"""The paper's own fits on variants of its kernel, for the studies of shortcuts and of robustness."""

from collections.abc import Iterable, Iterator
from typing import Any

from spinkernel.config.paper import DatasetSettings, RidgeSettings, SvmSettings
from spinkernel.kernels.series import FourierKernel
from spinkernel.open_questions.problems import papers_draws
from spinkernel.paper.claims.shapes import width_deg
from spinkernel.paper.classification import fit_svm
from spinkernel.paper.datasets import Dataset
from spinkernel.paper.regression import fit_ridge


def variant_scores(
    kernels: Iterable[tuple[dict[str, Any], FourierKernel]],
    datasets: DatasetSettings,
    ridge: RidgeSettings,
    svm: SvmSettings,
) -> Iterator[dict[str, Any]]:
    """Fit each draw of the paper's tasks with each simulated kernel, and yield a row for each fit.

    Kernels of one component do the regressions, and those of two the classifications. Each kernel comes with
    the labels for its rows.
    """
    draws = {1: papers_draws("regression", datasets), 2: papers_draws("classification", datasets)}
    for labels, kernel in kernels:
        width = width_deg(kernel) if kernel.components == 1 else None
        described = {"components": kernel.components, "spins": kernel.settings["spins"], "width_deg": width}
        for task, of_task in draws[kernel.components].items():
            for seed, dataset in of_task.items():
                for fit in _fits(kernel, dataset, ridge, svm):
                    yield labels | described | {"task": task, "seed": seed} | fit


def _fits(
    kernel: FourierKernel, dataset: Dataset, ridge: RidgeSettings, svm: SvmSettings
) -> Iterator[dict[str, float]]:
    """Yield the paper's loss and the held-out score at each minimum λ or each C, the default first.

    `loss` and `held_out` are mean squared errors for a regression. For a classification they are the training
    hinge loss and the held-out accuracy. `capped` marks a fit that the iteration limit stopped.
    """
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
