"""The support vector machine by the paper's protocol, on every kernel and draw."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from spinkernel.config.paper import ClassificationSettings, SvmSettings
from spinkernel.paper.cases import KEY_COLUMNS, all_cases, our_processing, with_grams
from spinkernel.paper.datasets import Dataset, Draws
from spinkernel.paper.slots import Slot

COLUMNS = (*KEY_COLUMNS, "penalty", "hinge_loss", "held_out_accuracy", "capped", "rank", "least_eigenvalue")
MAP_POINTS = 51
# A map reaches a little past the data.
MAP_MARGIN = 1.1


@dataclass(frozen=True, eq=False)
class SvmFit:
    penalty: float
    weights: np.ndarray
    """The decision function is gram @ weights + intercept."""
    intercept: float
    hinge_loss: float
    """On the training points, as in the paper."""
    held_out_accuracy: float
    capped: bool
    """Whether the solver ran out of iterations, so that this is not the optimum."""


def fit_svm(
    gram: np.ndarray, dataset: Dataset, penalties: Iterable[float], max_iterations: int
) -> Iterator[SvmFit]:
    """A fit for each penalty C. `gram` is as `Case.gram` gives it."""
    labels = dataset.training.y
    for penalty in penalties:
        model = SVC(kernel="precomputed", C=penalty, max_iter=max_iterations)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            # LIBSVM rounds the kernel to single precision, which blurs a broad one. The weights sum to
            # zero, so taking 1 off changes no model, and keeps the digits that matter.
            model.fit(gram[: len(labels)] - 1, labels)
        weights = np.zeros(len(labels))
        weights[model.support_] = model.dual_coef_[0]
        training, held_out = np.split(gram @ weights + model.intercept_[0], [len(labels)])
        yield SvmFit(
            penalty,
            weights,
            model.intercept_[0],
            hinge_loss=np.maximum(1 - training * labels, 0).mean(),
            held_out_accuracy=np.mean(np.where(held_out > 0, 1, -1) == dataset.held_out.y),
            capped=bool(model.fit_status_),
        )


def learn_classes(
    slots: Sequence[Slot],
    draws: Draws,
    grams: Mapping[str, np.ndarray],
    settings: ClassificationSettings,
    svm: SvmSettings,
) -> tuple[list[tuple], dict[str, np.ndarray]]:
    """Rows of `COLUMNS`, and maps [x₂, x₁] over `x_deg` with names such as `moons_N3`."""
    x_deg = np.linspace(-MAP_MARGIN, MAP_MARGIN, MAP_POINTS) * settings.half_range_deg
    grid = np.radians(np.stack(np.meshgrid(x_deg, x_deg), axis=-1)).reshape(-1, 2)
    maps, rows = {"x_deg": x_deg}, []
    for case, gram in with_grams(all_cases(slots, draws), grams):
        is_first = case.seed == min(draws[case.task])
        cap = svm.max_iterations_first_draw if is_first else svm.max_iterations
        fits = list(fit_svm(gram, case.dataset, svm.penalties, cap))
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
