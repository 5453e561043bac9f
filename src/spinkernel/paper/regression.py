"""Kernel ridge regression by the paper's protocol, on every kernel and draw."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from spinkernel.config.paper import RidgeSettings
from spinkernel.paper.datasets import Dataset, Draws, first_draws
from spinkernel.paper.grams import Gram, papers_processing
from spinkernel.paper.score_files import Fits


@dataclass(frozen=True, eq=False)
class RidgeFit:
    """The best fit among those whose regularisation λ is at least `min_alpha`."""

    min_alpha: float
    alpha: float
    """The λ with the least error on the evaluation points."""
    weights: np.ndarray
    """The prediction is gram @ weights."""
    error: float
    """The paper's mean squared error, on the evaluation points, which also chose λ."""
    held_out_error: float


def fit_ridge(gram: np.ndarray, dataset: Dataset, settings: RidgeSettings) -> Iterator[RidgeFit]:
    """Fit the weights (K + λ)⁻¹y, choosing λ on the evaluation points as the paper does.

    Args:
        gram: k between the dataset's `all_points` and its training points. K is its first, square block.
        dataset: the targets y of those points.
        settings: the logarithmic grid of λ.

    Yields:
        A fit for each of the settings' minimum values of λ, the main one first.
    """
    evaluation, held_out = np.split(gram, [len(dataset.evaluation.y)])
    # One eigendecomposition serves every λ, and works where noise has made K indefinite.
    eigenvalues, eigenvectors = np.linalg.eigh(gram[: gram.shape[1]])
    projected_targets = eigenvectors.T @ dataset.training.y
    for min_alpha in settings.floors:
        steps = round(settings.steps_per_decade * np.log10(settings.ceiling / min_alpha))
        alphas = np.geomspace(min_alpha, settings.ceiling, steps + 1)
        weights = (projected_targets / (eigenvalues + alphas[:, None])) @ eigenvectors.T
        errors = np.mean((weights @ evaluation.T - dataset.evaluation.y) ** 2, axis=1)
        best = np.argmin(errors)
        held_out_error = np.mean((held_out @ weights[best] - dataset.held_out.y) ** 2)
        yield RidgeFit(min_alpha, alphas[best], weights[best], errors[best], held_out_error)


def fit_all_ridges(grams: Iterable[Gram], draws: Draws, settings: RidgeSettings) -> Fits:
    """Run `fit_ridge` on each Gram matrix.

    The predictions are the curves of Figs. 2 and S2. They come from the first draw's Gram matrices on which
    the claims are judged, at the evaluation and held-out points in order of x. The targets there have names
    such as `sin_true`.
    """
    points = {task: dataset.all_points for task, dataset in first_draws(draws).items()}
    # All regression tasks of one draw have the same x.
    x = next(iter(points.values())).x[:, 0]
    order = np.argsort(x)
    targets = {f"{task}_true": each.y[order] for task, each in points.items()}
    # `floor` is the minimum λ that a fit was allowed, and `lambda` the one that it chose.
    results = Fits(("floor", "lambda", "error", "held_out_error"), {"x_deg": np.degrees(x[order]), **targets})
    for gram in grams:
        label, datasets = gram.label, draws[gram.label.task]
        fits = list(fit_ridge(gram.matrix, datasets[label.seed], settings))
        for fit in fits:
            results.add_scores(label, fit.min_alpha, fit.alpha, fit.error, fit.held_out_error)
        if label.seed == min(datasets) and label.processing == papers_processing(label.source, components=1):
            results.predictions[label.prediction_name] = (gram.matrix @ fits[0].weights)[order]
    return results
