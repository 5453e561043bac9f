"""The support vector machine by the paper's protocol, on every kernel and draw."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from spinkernel.config.paper import SvmSettings
from spinkernel.learning.support_vectors import fit_svc
from spinkernel.paper.datasets import Dataset, Draws, first_draws
from spinkernel.paper.grams import MAP_POINTS, Gram, map_axis_deg
from spinkernel.paper.score_files import Fits


@dataclass(frozen=True, eq=False)
class SvmFit:
    """A support vector machine at one value of C, with its scores."""

    penalty: float
    """C."""
    weights: np.ndarray
    """The decision function f is gram @ weights + intercept."""
    intercept: float
    hinge_loss: float
    """The mean of max(0, 1 − y f(x)) over the training points, as in the paper."""
    held_out_accuracy: float
    capped: bool
    """Whether the solver ran out of iterations, so that this is not the optimum."""


def fit_svm(
    gram: np.ndarray, dataset: Dataset, penalties: Iterable[float], max_iterations: int
) -> Iterator[SvmFit]:
    """Yield a fit of scikit-learn's SVC for each penalty C.

    Args:
        gram: k between the dataset's `all_points` and its training points.
        dataset: the classes −1 and 1 of those points.
        penalties: the values of C.
        max_iterations: where the solver stops, converged or not.
    """
    labels = dataset.training.y
    for penalty in penalties:
        # A broad kernel stays near 1, and would lose its digits in LIBSVM's single precision. Subtracting a
        # constant does not change the model.
        model = fit_svc(gram[: len(labels)] - 1, labels, penalty, max_iterations)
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


def fit_all_svms(grams: Iterable[Gram], draws: Draws, settings: SvmSettings) -> Fits:
    """Run `fit_svm` on each Gram matrix.

    The predictions are the maps of Fig. 4: the decision function at the main C, indexed [x₂, x₁].
    """
    score_names = ("penalty", "hinge_loss", "held_out_accuracy", "capped", "rank", "least_eigenvalue")
    results = Fits(score_names, {"x_deg": map_axis_deg(next(iter(first_draws(draws).values())))})
    for gram in grams:
        label, datasets = gram.label, draws[gram.label.task]
        is_first = label.seed == min(datasets)
        iterations = settings.max_iterations_first_draw if is_first else settings.max_iterations
        fits = list(fit_svm(gram.matrix, datasets[label.seed], settings.penalties, iterations))
        training = gram.matrix[: gram.matrix.shape[1]]
        rank, least = np.linalg.matrix_rank(training, hermitian=True), np.linalg.eigvalsh(training)[0]
        for fit in fits:
            scores = fit.penalty, fit.hinge_loss, fit.held_out_accuracy, fit.capped
            results.add_scores(label, *scores, int(rank), least)
        if gram.map_matrix is not None:
            decision = gram.map_matrix @ fits[0].weights + fits[0].intercept
            results.predictions[label.prediction_name] = decision.reshape(MAP_POINTS, MAP_POINTS)
    return results
