"""Which τ is best for classification? The same fits also serve the test of the swap symmetry."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from pandas import DataFrame

from spinkernel.config.own_data import TuningSettings
from spinkernel.config.paper import DatasetSettings, SvmSettings
from spinkernel.config.studies import SwapTestSettings
from spinkernel.learning.candidates import Kernel
from spinkernel.learning.scores import mean_interval
from spinkernel.open_questions.comparison import classifier_for, tune_classifier
from spinkernel.open_questions.problems import papers_draws
from spinkernel.open_questions.results import StudyResult, value_range
from spinkernel.paper.classification import fit_svm
from spinkernel.paper.datasets import Dataset
from spinkernel.paper.grams import pair_noise
from spinkernel.report.typesetting import joined


def sweep_scores(
    kernel: Kernel,
    tau: float,
    test: SwapTestSettings,
    datasets: DatasetSettings,
    tuning: TuningSettings,
    svm: SvmSettings,
) -> Iterator[dict[str, Any]]:
    """Classify each draw of the circles and the moons with one kernel, and yield a row for each fit.

    At the τ of the swap test, each draw is also fitted with w f(x) f(x′) added to the kernel, and with noise
    on each entry. f is x₁ − x₂ or its absolute value, standardised, and w is the mean of 1 − k.
    """
    conditions = [("plain", 0.0)]
    if tau == test.tau:
        conditions = list(product(["plain", "unsigned", "signed"], [0.0, test.noise]))
    swapped, other = swap_distances(kernel, np.radians(datasets.classification.half_range_deg))
    for task, draws in papers_draws("classification", datasets).items():
        for (seed, dataset), (variant, noise) in product(draws.items(), conditions):
            x, count = np.vstack([dataset.training.x, dataset.held_out.x]), len(dataset.training.y)
            # The two features differ only in the sign, so any gap between them is due to the symmetry.
            side = (x[:, 0] - x[:, 1]) / np.std(x[:count, 0] - x[:count, 1])
            feature = {"plain": 0 * side, "unsigned": np.abs(side), "signed": side}[variant]
            gram = kernel(x, x[:count]) + other * np.outer(feature, feature[:count])
            yield {
                "tau": tau,
                "task": task,
                "kernel": variant,
                "noise": noise,
                "seed": seed,
                **_classify(with_noise(gram, noise * other, seed), dataset, tuning, svm),
                "swapped_distance": swapped,
                "other_distance": other,
            }


def swap_distances(kernel: Kernel, reach: float) -> tuple[float, float]:
    """Return the mean of 1 − k between (x₁, x₂) and (x₂, x₁), and between any two points.

    The points lie on a square grid from −`reach` to `reach`, in radians.
    """
    x = np.array(list(product(np.linspace(-reach, reach, 9), repeat=2)))
    distances = 1 - kernel(x, x[:, ::-1])
    return distances.diagonal().mean(), distances.mean()


def with_noise(gram: np.ndarray, deviation: float, seed: int) -> np.ndarray:
    """Add Gaussian noise to a Gram matrix, as if each pair were measured once.

    The training rows come first. The result is not projected onto positive semidefinite matrices.
    """
    return gram + pair_noise(np.random.default_rng(seed), deviation, *gram.shape)


def _classify(
    gram: np.ndarray, dataset: Dataset, tuning: TuningSettings, svm: SvmSettings
) -> dict[str, float]:
    """Fit one support vector machine with a cross-validated C, and one with the paper's hard margin."""
    training, held_out = np.split(gram, [len(dataset.training.y)])
    learner = classifier_for(dataset.training.y, tuning)
    predicted = learner.fit(training, tune_classifier(learner, {0: training}).regularisation)(held_out)
    hard = next(fit_svm(gram, dataset, [svm.penalty], svm.max_iterations))
    return {
        "tuned_accuracy": np.mean(predicted == dataset.held_out.y),
        "hard_margin_accuracy": hard.held_out_accuracy,
        "hard_margin_hinge_loss": hard.hinge_loss,
        "hard_margin_capped": hard.capped,
    }


def conclude(scores: DataFrame) -> StudyResult:
    """Find the τ that classify best with the paper's own kernel, from the rows of `sweep_scores`."""
    plain = scores[(scores.kernel == "plain") & (scores.noise == 0)]
    table = DataFrame(row for _, rows in plain.groupby("task") for row in _sweep_rows(rows))
    tasks = [rows for _, rows in table.groupby("task")]
    return StudyResult(
        "Which τ is best for classification?",
        f"With the paper's angles, {', and '.join(map(_advice, tasks))}.",
        table,
        "Held-out accuracy with C chosen by cross-validation, its 95 % interval over the draws, and that of "
        "the paper's hard margin, with the share of those fits that the iteration cap stopped.",
        "Held-out accuracy against τ. The band is the 95 % interval over the draws.",
        ["A τ is as good as the best unless its paired interval lies below it.", *map(_optimum, tasks)],
    )


def _sweep_rows(rows: DataFrame) -> Iterator[dict[str, Any]]:
    """Yield one task's mean accuracy at each τ, and whether it is as good as that of the best τ."""
    accuracy = rows.pivot(index="seed", columns="tau", values="tuned_accuracy")
    best = accuracy[accuracy.mean().idxmax()]
    for tau, at_tau in rows.groupby("tau"):
        mean, low, high = mean_interval(accuracy[tau])
        yield {
            "task": rows.task.iloc[0],
            "tau": tau,
            "accuracy": mean,
            "low": low,
            "high": high,
            "as_good_as_best": mean_interval(accuracy[tau] - best)[2] >= 0,
            **at_tau[["hard_margin_accuracy", "hard_margin_capped"]].mean(),
        }


def _advice(rows: DataFrame) -> str:
    """Say where the best τ lie for one task, as a clause of the study's answer."""
    task, good = rows.task.iloc[0], rows.tau[rows.as_good_as_best]
    if rows.as_good_as_best.all():
        return f"τ makes no clear difference for {task}"
    best = rows.loc[rows.accuracy.idxmax()]
    gain = 100 * (best.accuracy - rows.accuracy.min())
    taus = value_range(good, "g")
    return f"for {task} the best τ lie at {taus}, {gain:.1f} points of accuracy above the worst"


def _optimum(rows: DataFrame) -> str:
    """Name one task's best and worst τ, and those that are as good as the best."""
    best, worst = rows.loc[rows.accuracy.idxmax()], rows.loc[rows.accuracy.idxmin()]
    edge = ", at the edge of the sweep" if best.tau in (rows.tau.min(), rows.tau.max()) else ""
    others = rows.tau[rows.as_good_as_best & (rows.tau != best.tau)]
    return (
        f"For {best.task} the best τ is {best.tau:g}{edge}, with an accuracy of {best.accuracy:.1%}, and the "
        f"worst is {worst.tau:g}, with {worst.accuracy:.1%}; as good as the best: "
        f"{joined(f'{tau:g}' for tau in others)}."
    )
