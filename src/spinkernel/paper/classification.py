"""The support vector machine by the paper's protocol, on every kernel and draw."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spinkernel.config.paper import DatasetSettings, SvmSettings
from spinkernel.learning.support_vectors import fit_machine
from spinkernel.paper.cases import KEY_COLUMNS, all_cases, our_processing
from spinkernel.paper.datasets import Dataset, draw_all
from spinkernel.paper.score_files import Fits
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
        # A broad kernel stays near 1, and would lose its digits in LIBSVM's single precision.
        model = fit_machine(gram[: len(labels)] - 1, labels, penalty, max_iterations)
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


def learn_classes(slots: Sequence[Slot], datasets: DatasetSettings, svm: SvmSettings) -> Fits:
    """The predictions are maps of the decision function, indexed [x₂, x₁]."""
    x_deg = np.linspace(-MAP_MARGIN, MAP_MARGIN, MAP_POINTS) * datasets.classification.half_range_deg
    grid = np.radians(np.stack(np.meshgrid(x_deg, x_deg), axis=-1)).reshape(-1, 2)
    learnt = Fits(draw_all("classification", datasets), COLUMNS, {"x_deg": x_deg})
    for case in all_cases(slots, learnt.draws):
        gram, is_first = case.gram(), case.seed == datasets.seed
        cap = svm.max_iterations_first_draw if is_first else svm.max_iterations
        fits = list(fit_svm(gram, case.dataset, svm.penalties, cap))
        condition = _condition(gram[: gram.shape[1]])
        learnt.scores.extend(
            (*case.keys, fit.penalty, fit.hinge_loss, fit.held_out_accuracy, fit.capped, *condition)
            for fit in fits
        )
        if is_first:
            learnt.grams[case.name] = gram
            if case.processing == our_processing(case.slot):
                decision = case.kernel_at(grid) @ fits[0].weights + fits[0].intercept
                learnt.predictions[f"{case.task}_{case.slot.name}"] = decision.reshape(MAP_POINTS, MAP_POINTS)
    return learnt


def _condition(gram: np.ndarray) -> tuple[int, float]:
    """The rank, at NumPy's tolerance, and the least eigenvalue."""
    values = np.linalg.eigvalsh(gram)
    tolerance = np.abs(values).max() * len(values) * np.finfo(float).eps
    return int(np.sum(np.abs(values) > tolerance)), values[0]
