"""How the studies compare kernels: each is tuned on the training rows, and scored on the test rows.

A *model* is a family of kernels with one setting to tune, such as a Gaussian with its width. All models meet
the same splits, folds and grid of regularisation. Regression is kernel ridge regression, tuned by its
leave-one-out error, and classification a support vector machine, tuned by its k-fold error rate.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, cast

import numpy as np
from sklearn.metrics.pairwise import linear_kernel

from spinkernel.config.own_data import TuningSettings
from spinkernel.hamiltonian import DOUBLE_QUANTUM
from spinkernel.learning.candidates import Kernel, baseline_kernel, gaussian_widths
from spinkernel.learning.encoding import (
    LONG_TAU,
    PHASE_TAUS,
    SPAN_COUNT,
    WIDEST_SPAN_DEG,
    encodings,
    repeats_are_affordable,
)
from spinkernel.learning.learners import learner_for
from spinkernel.learning.support_vectors import SvmLearner
from spinkernel.learning.tuning import Tuning
from spinkernel.open_questions.problems import Problem, Split
from spinkernel.simulation.feature_blocks import gram_sum
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.pure import PureFeatures
from spinkernel.simulation.spin_kernel import propagator_of
from spinkernel.simulation.spin_system import SpinSystem

Family = Mapping[float, Kernel]
"""The kernels that a model chooses among, by their settings."""
ScoreRow = dict[str, Any]

# The names of the models in the column `model`.
SPIN, PAPERS_ENCODING, GAUSSIAN, LINEAR = "Eq. 14", "the paper's encoding", "Gaussian", "linear"

# A verdict is checked with the minimum λ of the grid this many decades lower, and as many higher.
_SHIFT_DECADES = 3
# Below this, leave-one-out errors are lost in rounding.
_SMALLEST_LAMBDA = 1e-9


def hamiltonian_label(anisotropy: Sequence[float]) -> str:
    """Name a Hamiltonian for tables and legends: "Eq. 14", or its weights as in "ξ = (−1, 0, 0)"."""
    weights = ", ".join(f"{weight:g}" for weight in anisotropy).replace("-", "−")
    return SPIN if tuple(anisotropy) == DOUBLE_QUANTUM else f"ξ = ({weights})"


def rms(values: Any) -> float:
    """Return the root mean square of an array or a column."""
    return float(np.sqrt(np.mean(np.square(values))))


def dataset_scores(
    problems: Iterable[Problem], models: str, system: SpinSystem, tuning: TuningSettings
) -> Iterator[ScoreRow]:
    """Score models on ordinary datasets, and yield the rows of `score_splits`.

    Args:
        problems: the datasets, with scaled features.
        models: "classical" for the Gaussian and the linear kernel, or "paper" for the spin kernel with the
            paper's encoding. Any other name stands for the spin kernel with the estimators' encoding.
        system: the spins of a spin kernel.
        tuning: the grids of λ and C, and the folds.
    """
    families: dict[str, Family]
    for problem in problems:
        if models == "classical":
            families = {GAUSSIAN: gaussian_family(problem.features, SPAN_COUNT), LINEAR: {0: linear_kernel}}
        elif models == "paper":
            families = {PAPERS_ENCODING: phase_family(system)}
        else:
            families = {hamiltonian_label(system.anisotropy): turn_family(system, problem.features.shape[1])}
        for model, family in families.items():
            yield from score_splits(problem, model, family, tuning, vary_minimum=True)


def gaussian_family(features: np.ndarray, count: int) -> Family:
    """Return `count` Gaussian kernels by their γ, in units of one over the total variance of `features`."""
    return {gamma: baseline_kernel("rbf", gamma, features) for gamma in gaussian_widths(count)}


def turn_family(system: SpinSystem, columns: int) -> Family:
    """Return the spin kernels with the estimators' encoding, by their span in degrees.

    A feature is the turn of the phase between two stages of evolution, and τ is long.
    """
    return {
        encoding.total_span_deg: _pure_kernel(system, LONG_TAU, encoding.angles)
        for encoding in encodings(columns, repeat=repeats_are_affordable(system.spins, system.state))
    }


def phase_family(system: SpinSystem) -> Family:
    """Return the spin kernels with the paper's encoding, by their τ.

    A feature is the phase of one stage of evolution, and its typical range is −45° to 45°.
    """
    return {
        tau: _pure_kernel(system, tau, lambda scaled: np.radians(WIDEST_SPAN_DEG * scaled))
        for tau in PHASE_TAUS
    }


# Building an evolution operator takes longer than a Gram matrix of one draw, so all draws share it.
_shared_propagator = cache(propagator_of)


def _pure_kernel(system: SpinSystem, tau: float, encode: Callable[[np.ndarray], np.ndarray]) -> Kernel:
    """Return the system's pure `SpinKernel` as a function of features, which `encode` turns into angles."""
    kernel, model = spin_kernel(system, tau), system.model(tau)

    def gram(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Return the kernel between two (rows, columns) arrays of scaled features."""
        rows = encode(left)
        columns, components = rows if right is left else encode(right), rows.shape[1]
        if components <= 2:
            return kernel(rows, columns)
        model.require_memory(components, len(rows), len(columns))
        states = PureFeatures(_shared_propagator(model), components, len(rows))
        return gram_sum(states, [0], rows, columns).normalised()

    return gram


def score_splits(
    problem: Problem, model: str, family: Family, tuning: TuningSettings, *, vary_minimum: bool = False
) -> Iterator[ScoreRow]:
    """Tune a model on each split's training rows, and yield a row for each split and target.

    A row has the RMS error or the accuracy on the test rows as its `score`, and the chosen `setting` and
    `regularisation`. With `vary_minimum`, a regression is also tuned with the minimum λ a thousand times
    lower and higher. The column `minimum_shift` gives that shift in decades.
    """
    minima = {0: min(tuning.ridge_lambdas)}
    if vary_minimum and problem.task == "regression":
        minima, tuning = _shifted_minima(tuning)
    grams = _Grams(problem, family)
    for split in problem.splits:
        labels = {"task": problem.task, "model": model, "overlap": problem.overlap}
        labels |= {"rows": len(split.training), "seed": split.seed}
        for (name, targets), tuned in zip(
            problem.targets.items(), _tune(problem, split, grams, tuning), strict=True
        ):
            learner = learner_for(problem.task, targets[split.training], tuning)
            for shift, minimum in minima.items():
                choice = tuned.with_minimum(minimum) if problem.task == "regression" else tuned
                fitted = learner.fit(grams.training(choice.setting, split), choice.regularisation)
                predicted, truth = fitted(grams.test(choice.setting, split)), targets[split.test]
                score = (
                    rms(predicted - truth) if problem.task == "regression" else np.mean(predicted == truth)
                )
                yield {
                    "dataset": name,
                    **labels,
                    "minimum_shift": shift,
                    "score": score,
                    "setting": choice.setting,
                    "regularisation": choice.regularisation,
                    "width_at_edge": bool(choice.edges[0]),
                }


def tune_classifier(learner: SvmLearner, grams: Mapping[float, np.ndarray]) -> Tuning:
    """Choose the setting and C that a full grid search would, with fewer fits.

    The search is best first. The cell with the fewest errors so far gets its next fold, until that cell has
    met all folds. Errors only add up, so no other cell can then do better. Their losses are left infinite.

    Args:
        learner: the training labels, their folds and the grid of C. All rows must have the same weight.
        grams: the Gram matrix of the training rows for each setting.
    """
    settings, penalties = sorted(grams), learner.regularisations
    losses = np.full((len(settings), len(penalties)), np.inf)
    middle = (np.array(losses.shape) - 1) / 2
    # Of cells with equally many errors, `Tuning` chooses the one nearest the middle of the grid.
    queue = sorted((0, tuple(np.abs(cell - middle)), cell, 0) for cell in np.ndindex(losses.shape))
    while True:
        errors, distance, (row, column), folds_done = heapq.heappop(queue)
        if folds_done == len(learner.folds):
            losses[row, column] = errors / len(learner.labels)
            return Tuning(np.array(settings), np.array(penalties), losses)
        one_fit = replace(learner, folds=[learner.folds[folds_done]], regularisations=[penalties[column]])
        errors += round(one_fit.losses(grams[settings[row]]).item() * len(learner.labels))
        heapq.heappush(queue, (errors, distance, (row, column), folds_done + 1))


class _Grams:
    """The Gram matrices of a family on a problem, which all its splits and targets share.

    Rows that no split trains on are evaluated only for the settings that tuning chooses.
    """

    def __init__(self, problem: Problem, family: Family) -> None:
        """Compute each kernel's Gram matrix among all rows that some split trains on."""
        self.settings = sorted(family)
        self._family = family
        self._trained = np.unique(np.concatenate([split.training for split in problem.splits]))
        self._others = np.setdiff1d(np.arange(len(problem.features)), self._trained)
        self._features = problem.features
        # Where each of the problem's rows lies in the matrices, which have the trained rows first.
        self._positions = np.argsort(np.r_[self._trained, self._others])
        trained = problem.features[self._trained]
        self._matrices = {setting: kernel(trained, trained) for setting, kernel in family.items()}

    def training(self, setting: float, split: Split) -> np.ndarray:
        """Return the kernel among the split's training rows."""
        return self._matrices[setting][
            np.ix_(self._positions[split.training], self._positions[split.training])
        ]

    def test(self, setting: float, split: Split) -> np.ndarray:
        """Return the kernel between the split's test rows and its training rows."""
        if len(self._matrices[setting]) < len(self._features):
            others = self._family[setting](self._features[self._others], self._features[self._trained])
            self._matrices[setting] = np.vstack([self._matrices[setting], others])
        return self._matrices[setting][np.ix_(self._positions[split.test], self._positions[split.training])]


def _tune(problem: Problem, split: Split, grams: _Grams, tuning: TuningSettings) -> list[Tuning]:
    """Cross-validate the family on the split's training rows, for each of the problem's targets."""
    matrices = {setting: grams.training(setting, split) for setting in grams.settings}
    targets = np.column_stack(list(problem.targets.values()))[split.training]
    if problem.task == "classification":
        return [tune_classifier(classifier_for(labels, tuning), matrices) for labels in targets.T]
    # One eigendecomposition of a Gram matrix serves all targets.
    learner = learner_for(problem.task, targets, tuning)
    losses = np.stack([learner.losses(gram) for gram in matrices.values()], axis=1)
    return [Tuning(np.array(grams.settings), np.array(learner.regularisations), each) for each in losses]


def classifier_for(labels: np.ndarray, tuning: TuningSettings) -> SvmLearner:
    """Return the support vector machine for these training labels, with its folds and its grid of C."""
    return cast(SvmLearner, learner_for("classification", labels, tuning))


def _shifted_minima(tuning: TuningSettings) -> tuple[dict[int, float], TuningSettings]:
    """Return the minimum λ for each shift in decades, and settings whose grid reaches the lowest of them."""
    least, most = min(tuning.ridge_lambdas), max(tuning.ridge_lambdas)
    lower = [max(least / 10**decade, _SMALLEST_LAMBDA) for decade in range(1, _SHIFT_DECADES + 1)]
    minima = {0: least, -_SHIFT_DECADES: lower[-1], _SHIFT_DECADES: min(least * 10**_SHIFT_DECADES, most)}
    return minima, replace(tuning, ridge_lambdas=tuple({*lower, *tuning.ridge_lambdas}))
