"""Regression on every kernel and draw: the scores of all, and the curves of the first draw."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from spinkernel.paper.cases import KEY_COLUMNS, all_cases, our_processing, with_grams
from spinkernel.paper.datasets import true_function
from spinkernel.paper.draws import Draws
from spinkernel.paper.ridge import fit_ridge
from spinkernel.paper.slots import Slot

COLUMNS = (*KEY_COLUMNS, "floor", "lambda", "error", "held_out_error")
CURVE_POINTS = 181


def learn_functions(
    slots: Sequence[Slot], draws: Draws, grams: Mapping[str, np.ndarray], settings: Mapping[str, Any]
) -> tuple[list[tuple], dict[str, np.ndarray]]:
    """Rows of `COLUMNS`, and curves over `x_deg` with names such as `sin_true` and `sin_N3`."""
    x_deg = np.linspace(-1, 1, CURVE_POINTS) * settings["half_range_deg"]
    x = np.radians(x_deg)[:, None]
    curves = {"x_deg": x_deg} | {
        f"{task}_true": true_function(task, x, settings["period_deg"]) for task in draws
    }
    rows = []
    for case, gram in with_grams(all_cases(slots, draws), grams):
        fits = list(fit_ridge(gram, case.dataset, settings["ridge"]))
        rows += [(*case.keys, fit.floor, fit.strength, fit.error, fit.held_out_error) for fit in fits]
        if case.seed == min(draws[case.task]) and case.processing == our_processing(case.slot):
            curves[f"{case.task}_{case.slot.name}"] = case.kernel_at(x) @ fits[0].weights
    return rows, curves
