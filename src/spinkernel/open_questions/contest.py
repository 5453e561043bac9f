"""The one protocol by which the studies compare kernels: tune on the training rows, and score on the rest."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from spinkernel.config.own_data import TuningSettings
from spinkernel.learning.candidates import baseline_kernel, gaussian_widths
from spinkernel.learning.encoding import LONG_TAU, SPAN_COUNT, encodings, repeats_are_affordable
from spinkernel.learning.learners import learner_for, tune
from spinkernel.learning.tuning import Tuning
from spinkernel.open_questions.problems import Problem, Split
from spinkernel.open_questions.variants import GAUSSIAN, LINEAR, hamiltonian_label
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.spin_system import SpinSystem

Grams = Mapping[float, np.ndarray]
"""A family of kernels: for each value of its setting, the Gram matrix of all of a problem's rows."""
Trial = dict[str, Any]

# A verdict is checked with the least λ of the grid this many decades lower, and as many higher.
_FLOOR_DECADES = 3
# Below this, leave-one-out errors drown in rounding.
_LEAST_LAMBDA = 1e-9


def dataset_trials(
    problems: Iterable[Problem], system: SpinSystem | None, tuning: TuningSettings
) -> Iterator[Trial]:
    """Of the spin kernel on this system, or without one, of the Gaussian and the linear kernel."""
    for problem in problems:
        features = problem.features
        if system is None:
            families = {GAUSSIAN: gaussian_grams(features, SPAN_COUNT), LINEAR: {0.0: features @ features.T}}
        else:
            families = {hamiltonian_label(system.anisotropy): spin_grams(features, system)}
        for model, grams in families.items():
            yield from trials(problem, model, grams, tuning, other_floors=True)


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


def trials(
    problem: Problem, model: str, grams: Grams, tuning: TuningSettings, *, other_floors: bool = False
) -> Iterator[Trial]:
    """A row for each split, with the RMS error or the accuracy as its `score`.

    With `other_floors`, a regression has two more rows for each split, whose `floor_decades` say how far the
    least λ was moved.
    """
    least, most = min(tuning.ridge_lambdas), max(tuning.ridge_lambdas)
    floors = {0: least}
    if other_floors and problem.task == "regression":
        lower = [max(least / 10**decade, _LEAST_LAMBDA) for decade in range(1, _FLOOR_DECADES + 1)]
        floors |= {-_FLOOR_DECADES: lower[-1], _FLOOR_DECADES: min(least * 10**_FLOOR_DECADES, most)}
        tuning = replace(tuning, ridge_lambdas=tuple({*lower, *tuning.ridge_lambdas}))
    labels = {"dataset": problem.dataset, "task": problem.task, "model": model, "overlap": problem.overlap}
    for split in problem.splits:
        scores = _scores(problem, split, grams, tuning, list(floors.values()))
        for decades, score in zip(floors, scores, strict=True):
            yield labels | {"rows": len(split.training), "seed": split.seed, "floor_decades": decades} | score


def _scores(
    problem: Problem, split: Split, grams: Grams, tuning: TuningSettings, floors: Sequence[float]
) -> Iterator[Trial]:
    learner = learner_for(problem.task, problem.targets[split.training], tuning)
    fitting, testing = np.ix_(split.training, split.training), np.ix_(split.test, split.training)
    tuned = tune(learner, ((setting, gram[fitting]) for setting, gram in grams.items()))
    truth, regression = problem.targets[split.test], problem.task == "regression"
    for floor in floors:
        choice = _above(tuned, floor) if regression else tuned
        gram = grams[choice.setting]
        predicted = learner.fit(gram[fitting], choice.strength)(gram[testing])
        yield {
            "score": np.sqrt(np.mean((predicted - truth) ** 2))
            if regression
            else np.mean(predicted == truth),
            "setting": choice.setting,
            "strength": choice.strength,
            "width_at_edge": bool(choice.edges[0]),
        }


def _above(tuned: Tuning, floor: float) -> Tuning:
    kept = (tuned.strengths >= floor) | np.isclose(tuned.strengths, floor, atol=0)
    return replace(tuned, strengths=tuned.strengths[kept], losses=tuned.losses[:, kept])
