"""Studies 3 and 4: the paper's own fits, on variants of its kernel."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from spinkernel.kernels.series import FourierKernel
from spinkernel.kernels.storage import load_kernel
from spinkernel.paper.claims.shapes import width_deg
from spinkernel.paper.datasets import Dataset
from spinkernel.paper.draws import draw_all
from spinkernel.paper.ridge import fit_ridge
from spinkernel.paper.svm import fit_svm

# Points along each component of the grid on which two kernels are compared.
_GRID_POINTS = {1: 180, 2: 24}


def variant_trials(
    variants: Sequence[Mapping[str, Any]], settings: Mapping[str, Any]
) -> Iterator[dict[str, Any]]:
    """A variant has the `path` of its kernel, and maybe that of a `reference`. Other keys label its rows."""
    draws = {
        1: draw_all("regression", settings["datasets"]),
        2: draw_all("classification", settings["datasets"]),
    }
    for variant in variants:
        kernel = load_kernel(variant["path"])
        labels = {key: value for key, value in variant.items() if key not in ("path", "reference")}
        labels |= {"width_deg": width_deg(kernel) if kernel.components == 1 else None}
        if "reference" in variant:
            labels |= {"deviation": largest_deviation(kernel, load_kernel(variant["reference"]))}
        for task, datasets in draws[kernel.components].items():
            for seed, dataset in datasets.items():
                for fit in _fits(kernel, dataset, settings):
                    yield labels | {"task": task, "seed": seed} | fit


def largest_deviation(kernel: FourierKernel, reference: FourierKernel) -> float:
    """The largest difference in k, on a grid over the whole period."""
    axis = np.linspace(0, np.pi, _GRID_POINTS[kernel.components], endpoint=False)
    x = np.array(list(product(axis, repeat=kernel.components)))
    return np.abs(kernel(x) - reference(x)).max()


def _fits(kernel: FourierKernel, dataset: Dataset, settings: Mapping[str, Any]) -> Iterator[dict[str, float]]:
    """At each floor of λ or each C, the main one first: the paper's loss, and the held-out score."""
    gram = kernel(np.vstack([dataset.evaluation.x, dataset.held_out.x]), dataset.training.x)
    if kernel.components == 1:
        for ridge in fit_ridge(gram, dataset, settings["ridge"]):
            yield {
                "setting": ridge.floor,
                "loss": ridge.error,
                "held_out": ridge.held_out_error,
                "capped": False,
            }
    else:
        penalties = dict.fromkeys([settings["svm"]["penalty"], *settings["svm"]["other_penalties"]])
        for svm in fit_svm(gram, dataset, penalties, settings["svm"]["max_iterations"]):
            yield {
                "setting": svm.penalty,
                "loss": svm.hinge_loss,
                "held_out": svm.held_out_accuracy,
                "capped": svm.capped,
            }
