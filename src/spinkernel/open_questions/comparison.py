"""How the studies compare kernels: each is tuned on the training rows, and scored on the test rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.metrics import root_mean_squared_error

from spinkernel.config.own_data import TuningSettings
from spinkernel.learning.candidates import baseline_kernel, gaussian_widths
from spinkernel.learning.encoding import LONG_TAU, SPAN_COUNT, encodings, repeats_are_affordable
from spinkernel.learning.learners import learner_for, tune
from spinkernel.open_questions.problems import Problem, Split
from spinkernel.open_questions.variants import GAUSSIAN, LINEAR, hamiltonian_label
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.spin_system import SpinSystem

Grams = Mapping[float, np.ndarray]
"""A family of kernels: for each value of its setting, the Gram matrix of all of a problem's rows."""
ScoreRow = dict[str, Any]

# A verdict is checked with the least λ of the grid this many decades lower, and as many higher.
_SHIFT_DECADES = 3
# Below this, leave-one-out errors drown in rounding.
_SMALLEST_LAMBDA = 1e-9


def dataset_scores(
    problems: Iterable[Problem], system: SpinSystem | None, tuning: TuningSettings
) -> Iterator[ScoreRow]:
    """Of the spin kernel on this system, or without one, of the Gaussian and the linear kernel."""
    for problem in problems:
        features = problem.features
        if system is None:
            families = {GAUSSIAN: gaussian_grams(features, SPAN_COUNT), LINEAR: {0.0: features @ features.T}}
        else:
            families = {hamiltonian_label(system.anisotropy): spin_grams(features, system)}
        for model, grams in families.items():
            yield from score_splits(problem, model, grams, tuning, vary_minimum=True)


def spin_grams(scaled: np.ndarray, system: SpinSystem) -> Grams:
    """As the estimators encode a table: features are turns, τ is long, and the span is the setting."""
    kernel = spin_kernel(system, LONG_TAU)
    ladder = encodings(scaled.shape[1], repeat=repeats_are_affordable(system.spins, system.state))
    return {encoding.total_span_deg: kernel(encoding.angles(scaled)) for encoding in ladder}


def gaussian_grams(features: np.ndarray, widths: int) -> Grams:
    return {
        gamma: baseline_kernel("rbf", gamma, features)(features, features)
        for gamma in gaussian_widths(widths)
    }


def score_splits(
    problem: Problem, model: str, grams: Grams, tuning: TuningSettings, *, vary_minimum: bool = False
) -> Iterator[ScoreRow]:
    """A row for each split, with the RMS error or the accuracy as its `score`.

    With `vary_minimum`, a regression has two more rows for each split, whose `minimum_shift` say how far the
    least λ was moved.
    """
    least, most = min(tuning.ridge_lambdas), max(tuning.ridge_lambdas)
    minima = {0: least}
    if vary_minimum and problem.task == "regression":
        lower = [max(least / 10**decade, _SMALLEST_LAMBDA) for decade in range(1, _SHIFT_DECADES + 1)]
        minima |= {-_SHIFT_DECADES: lower[-1], _SHIFT_DECADES: min(least * 10**_SHIFT_DECADES, most)}
        tuning = replace(tuning, ridge_lambdas=tuple({*lower, *tuning.ridge_lambdas}))
    labels = {"dataset": problem.dataset, "task": problem.task, "model": model, "overlap": problem.overlap}
    for split in problem.splits:
        rows = _scores(problem, split, grams, tuning, list(minima.values()))
        for decades, score in zip(minima, rows, strict=True):
            yield labels | {"rows": len(split.training), "seed": split.seed, "minimum_shift": decades} | score


def _scores(
    problem: Problem, split: Split, grams: Grams, tuning: TuningSettings, minima: Sequence[float]
) -> Iterator[ScoreRow]:
    learner = learner_for(problem.task, problem.targets[split.training], tuning)
    fitting, testing = np.ix_(split.training, split.training), np.ix_(split.test, split.training)
    tuned = tune(learner, ((setting, gram[fitting]) for setting, gram in grams.items()))
    truth, regression = problem.targets[split.test], problem.task == "regression"
    for minimum in minima:
        choice = tuned.with_minimum(minimum) if regression else tuned
        gram = grams[choice.setting]
        predicted = learner.fit(gram[fitting], choice.regularisation)(gram[testing])
        yield {
            "score": root_mean_squared_error(truth, predicted) if regression else np.mean(predicted == truth),
            "setting": choice.setting,
            "regularisation": choice.regularisation,
            "width_at_edge": bool(choice.edges[0]),
        }
