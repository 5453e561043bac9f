"""Classification over a wide range of τ, and the swap symmetry put to a test."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from spinkernel.config.own_data import TuningSettings
from spinkernel.config.paper import DatasetSettings, SvmSettings
from spinkernel.config.studies import SwapTestSettings
from spinkernel.learning.candidates import Kernel
from spinkernel.learning.learners import learner_for, tune
from spinkernel.paper.cases import pair_noise
from spinkernel.paper.classification import fit_svm
from spinkernel.paper.datasets import Dataset, draw_all


def sweep_trials(
    kernel: Kernel,
    tau: float,
    test: SwapTestSettings,
    datasets: DatasetSettings,
    tuning: TuningSettings,
    svm: SvmSettings,
) -> Iterator[dict[str, Any]]:
    """Every draw with the plain kernel. At the swap test's τ, also with a feature added, and noise."""
    conditions = [("plain", 0.0)]
    if tau == test.tau:
        conditions = list(product(["plain", "blind", "sighted"], [0.0, test.noise]))
    swapped, other = swap_distances(kernel, np.radians(datasets.classification.half_range_deg))
    for task, draws in draw_all("classification", datasets).items():
        for (seed, dataset), (variant, noise) in product(draws.items(), conditions):
            x, count = np.vstack([dataset.training.x, dataset.held_out.x]), len(dataset.training.y)
            # The blind feature is the sighted one without its sign, so a gap between them is the symmetry's.
            side = (x[:, 0] - x[:, 1]) / np.std(x[:count, 0] - x[:count, 1])
            feature = {"plain": 0 * side, "blind": np.abs(side), "sighted": side}[variant]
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
    """The mean of 1 − k between points and their mirror images, and between any two points."""
    x = np.array(list(product(np.linspace(-reach, reach, 9), repeat=2)))
    distances = 1 - kernel(x, x[:, ::-1])
    return distances.diagonal().mean(), distances.mean()


def with_noise(gram: np.ndarray, deviation: float, seed: int) -> np.ndarray:
    """As if each pair were measured once, and the matrix not repaired. The training rows come first."""
    return gram + pair_noise(np.random.default_rng(seed), deviation, *gram.shape)


def _classify(
    gram: np.ndarray, dataset: Dataset, tuning: TuningSettings, svm: SvmSettings
) -> dict[str, float]:
    training, held_out = np.split(gram, [len(dataset.training.y)])
    learner = learner_for("classification", dataset.training.y, tuning)
    predicted = learner.fit(training, tune(learner, [(0, training)]).strength)(held_out)
    hard = next(fit_svm(gram, dataset, [svm.penalty], svm.max_iterations))
    return {
        "tuned_accuracy": np.mean(predicted == dataset.held_out.y),
        "hard_margin_accuracy": hard.held_out_accuracy,
        "hard_margin_hinge_loss": hard.hinge_loss,
        "hard_margin_capped": hard.capped,
    }
