"""Kernel ridge regression by the paper's protocol, on every kernel and draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spinkernel.config.paper import DatasetSettings, RidgeSettings
from spinkernel.paper.cases import KEY_COLUMNS, all_cases, our_processing
from spinkernel.paper.datasets import Dataset, draw_all, true_function
from spinkernel.paper.score_files import Fits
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


def learn_functions(slots: Sequence[Slot], datasets: DatasetSettings, ridge: RidgeSettings) -> Fits:
    """The predictions are curves, beside the true ones such as `sin_true`."""
    draws, settings = draw_all("regression", datasets), datasets.regression
    x_deg = np.linspace(-1, 1, CURVE_POINTS) * settings.half_range_deg
    x = np.radians(x_deg)[:, None]
    truths = {f"{task}_true": true_function(task, x, settings.period_deg) for task in draws}
    learnt = Fits(draws, COLUMNS, {"x_deg": x_deg, **truths})
    for case in all_cases(slots, draws):
        gram = case.gram()
        fits = list(fit_ridge(gram, case.dataset, ridge))
        learnt.scores.extend(
            (*case.keys, fit.floor, fit.strength, fit.error, fit.held_out_error) for fit in fits
        )
        if case.seed == datasets.seed:
            learnt.grams[case.name] = gram
            if case.processing == our_processing(case.slot):
                learnt.predictions[f"{case.task}_{case.slot.name}"] = case.kernel_at(x) @ fits[0].weights
    return learnt
