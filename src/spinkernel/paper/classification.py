"""Classification on every kernel and draw: the scores of all, and the decision maps of the first draw."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from spinkernel.paper.cases import KEY_COLUMNS, all_cases, our_processing, with_grams
from spinkernel.paper.draws import Draws
from spinkernel.paper.slots import Slot
from spinkernel.paper.svm import fit_svm

COLUMNS = (*KEY_COLUMNS, "penalty", "hinge_loss", "held_out_accuracy", "capped", "rank", "least_eigenvalue")
MAP_POINTS = 51
# A map reaches a little past the data.
MAP_MARGIN = 1.1


def learn_classes(
    slots: Sequence[Slot], draws: Draws, grams: Mapping[str, np.ndarray], settings: Mapping[str, Any]
) -> tuple[list[tuple], dict[str, np.ndarray]]:
    """Rows of `COLUMNS`, and maps [x₂, x₁] over `x_deg` with names such as `moons_N3`."""
    x_deg = np.linspace(-MAP_MARGIN, MAP_MARGIN, MAP_POINTS) * settings["half_range_deg"]
    grid = np.radians(np.stack(np.meshgrid(x_deg, x_deg), axis=-1)).reshape(-1, 2)
    maps, rows = {"x_deg": x_deg}, []
    svm = settings["svm"]
    penalties = dict.fromkeys([svm["penalty"], *svm["other_penalties"]])
    for case, gram in with_grams(all_cases(slots, draws), grams):
        is_first = case.seed == min(draws[case.task])
        cap = svm["max_iterations_first_draw" if is_first else "max_iterations"]
        fits = list(fit_svm(gram, case.dataset, penalties, cap))
        condition = _condition(gram[: gram.shape[1]])
        rows += [
            (*case.keys, fit.penalty, fit.hinge_loss, fit.held_out_accuracy, fit.capped, *condition)
            for fit in fits
        ]
        if is_first and case.processing == our_processing(case.slot):
            decision = case.kernel_at(grid) @ fits[0].weights + fits[0].intercept
            maps[f"{case.task}_{case.slot.name}"] = decision.reshape(MAP_POINTS, MAP_POINTS)
    return rows, maps


def _condition(gram: np.ndarray) -> tuple[int, float]:
    """The rank, at NumPy's tolerance, and the least eigenvalue."""
    values = np.linalg.eigvalsh(gram)
    tolerance = np.abs(values).max() * len(values) * np.finfo(float).eps
    return int(np.sum(np.abs(values) > tolerance)), values[0]
