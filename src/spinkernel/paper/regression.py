"""Kernel ridge regression by the paper's protocol, on every kernel and draw."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from spinkernel.config.paper import RegressionSettings, RidgeSettings
from spinkernel.paper.cases import KEY_COLUMNS, all_cases, our_processing, with_grams
from spinkernel.paper.datasets import Dataset, Draws, true_function
from spinkernel.paper.slots import Slot

COLUMNS = (*KEY_COLUMNS, "floor", "lambda", "error", "held_out_error")
CURVE_POINTS = 181


@dataclass(frozen=True, eq=False)
class RidgeFit:
    floor: float
    strength: float
    """The λ that is best on the evaluation points."""
    weights: np.ndarray
    error: float
    """The paper's mean squared error, on the points that also chose λ."""
    held_out_error: float


def fit_ridge(gram: np.ndarray, dataset: Dataset, settings: RidgeSettings) -> Iterator[RidgeFit]:
    """A fit for each floor of λ, the main one first. `gram` is as `Case.gram` gives it."""
    evaluation, held_out = np.split(gram, [len(dataset.evaluation.y)])
    # One decomposition serves every λ, and needs no positive matrix, which noise would not give.
    values, vectors = np.linalg.eigh(gram[: gram.shape[1]])
    projected = vectors.T @ dataset.training.y
    for floor in settings.floors:
        steps = round(settings.steps_per_decade * np.log10(settings.ceiling / floor))
        strengths = np.geomspace(floor, settings.ceiling, steps + 1)
        weights = (projected / (values + strengths[:, None])) @ vectors.T
        errors = np.mean((weights @ evaluation.T - dataset.evaluation.y) ** 2, axis=1)
        best = np.argmin(errors)
        held_out_error = np.mean((held_out @ weights[best] - dataset.held_out.y) ** 2)
        yield RidgeFit(floor, strengths[best], weights[best], errors[best], held_out_error)


def learn_functions(
    slots: Sequence[Slot],
    draws: Draws,
    grams: Mapping[str, np.ndarray],
    settings: RegressionSettings,
    ridge: RidgeSettings,
) -> tuple[list[tuple], dict[str, np.ndarray]]:
    """Rows of `COLUMNS`, and curves over `x_deg` with names such as `sin_true` and `sin_N3`."""
    x_deg = np.linspace(-1, 1, CURVE_POINTS) * settings.half_range_deg
    x = np.radians(x_deg)[:, None]
    curves = {"x_deg": x_deg} | {
        f"{task}_true": true_function(task, x, settings.period_deg) for task in draws
    }
    rows = []
    for case, gram in with_grams(all_cases(slots, draws), grams):
        fits = list(fit_ridge(gram, case.dataset, ridge))
        rows += [(*case.keys, fit.floor, fit.strength, fit.error, fit.held_out_error) for fit in fits]
        if case.seed == min(draws[case.task]) and case.processing == our_processing(case.slot):
            curves[f"{case.task}_{case.slot.name}"] = case.kernel_at(x) @ fits[0].weights
    return rows, curves
