"""Study 2: classification over a wide range of τ, and the swap symmetry put to a test."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np

from spinkernel.learning.datasets import Dataset
from spinkernel.learning.draws import draw_all
from spinkernel.learning.svm import fit_svm
from spinkernel.own_data.baselines import Kernel
from spinkernel.own_data.models import learner_for, tune


def sweep_trials(kernel: Kernel, tau: float, settings: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Every draw as the paper places it. At the τ of the swap test, also moved, and with noise."""
    reach = np.radians(settings["datasets"]["classification"]["half_range_deg"])
    # At half size the points fit wholly on one side of the mirror line x₁ = x₂. Nothing else differs
    # between "across" and "beside", so a gap between them is the work of the symmetry.
    placements = {"paper": (1.0, 0.0), "across": (0.5, 0.0), "beside": (0.5, reach / 2)}
    tested = tau == settings["swap_test"]["tau"]
    conditions = (
        list(product(placements, [0.0, settings["swap_test"]["noise"]])) if tested else [("paper", 0.0)]
    )
    swapped, other = swap_distances(kernel, reach)
    for task, datasets in draw_all("classification", settings["datasets"]).items():
        for (seed, dataset), (placement, noise) in product(datasets.items(), conditions):
            scale, shift = placements[placement]
            x = scale * np.vstack([dataset.training.x, dataset.held_out.x]) + [shift, -shift]
            gram = kernel(x, x[: len(dataset.training.y)])
            yield {
                "tau": tau,
                "task": task,
                "placement": placement,
                "noise": noise,
                "seed": seed,
                **_classify(with_noise(gram, noise * other, seed), dataset, settings),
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
    noise = np.random.default_rng(seed).normal(0, deviation, gram.shape)
    square = noise[: gram.shape[1]]
    square[:] = np.triu(square) + np.triu(square, 1).T
    return gram + noise


def _classify(gram: np.ndarray, dataset: Dataset, settings: Mapping[str, Any]) -> dict[str, float]:
    training, held_out = np.split(gram, [len(dataset.training.y)])
    learner = learner_for("classification", dataset.training.y, settings["tuning"])
    predicted = learner.fit(training, tune(learner, [(0, training)]).strength)(held_out)
    hard = next(fit_svm(gram, dataset, settings["svm"]))
    return {
        "tuned_accuracy": np.mean(predicted == dataset.held_out.y),
        "hard_margin_accuracy": hard.held_out_accuracy,
        "hard_margin_hinge_loss": hard.hinge_loss,
    }
