"""The paper's four tasks, drawn from the `datasets` settings and a seed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

REGRESSION_TASKS = ("sin", "sinc")
CLASSIFICATION_TASKS = ("circles", "moons")


@dataclass(frozen=True, eq=False)
class Points:
    x: np.ndarray
    """(samples, components), in radians."""
    y: np.ndarray
    """The function's values, or the classes −1 and 1."""


@dataclass(frozen=True, eq=False)
class Dataset:
    training: Points
    evaluation: Points
    """Where the paper scores a model: the training points first, and for regression some more."""
    held_out: Points
    """Points that take no part in a fit or in the choice of a setting."""


def draw_dataset(task: str, settings: Mapping[str, Any], seed: int) -> Dataset:
    """`settings` is the config's `datasets` section; only the part for this kind of task is read."""
    if task in REGRESSION_TASKS:
        return _draw_function(task, settings["regression"], seed)
    return _draw_classes(task, settings["classification"], seed)


def true_function(task: str, x: np.ndarray, period_deg: float) -> np.ndarray:
    """The value of sin or sinc at (samples, 1) angles in radians."""
    turns = np.degrees(x[:, 0]) / period_deg
    return {"sin": np.sin(2 * np.pi * turns), "sinc": np.sinc(2 * turns)}[task]


def _draw_function(task: str, settings: Mapping[str, Any], seed: int) -> Dataset:
    training = settings["training_points"]
    evaluation = training + settings["further_evaluation_points"]
    reach = np.radians(settings["half_range_deg"])
    x = np.random.default_rng(seed).uniform(-reach, reach, (evaluation + settings["held_out_points"], 1))
    y = true_function(task, x, settings["period_deg"])
    parts = slice(training), slice(evaluation), slice(evaluation, None)
    return Dataset(*(Points(x[part], y[part]) for part in parts))


def _draw_classes(task: str, settings: Mapping[str, Any], seed: int) -> Dataset:
    # Importing scikit-learn takes a second, which regression need not spend.
    from sklearn.datasets import make_circles, make_moons

    make, shape = {
        "circles": (make_circles, {"factor": settings["circle_factor"]}),
        "moons": (make_moons, {}),
    }[task]
    state = np.random.RandomState(seed)
    drawn = [
        make(settings[size], noise=settings["noise"], random_state=state, **shape)
        for size in ("training_points", "held_out_points")
    ]
    # The training points alone set the scale.
    low, high = drawn[0][0].min(axis=0), drawn[0][0].max(axis=0)
    reach = np.radians(settings["half_range_deg"])
    training, held_out = (Points(reach * (2 * (x - low) / (high - low) - 1), 2 * y - 1) for x, y in drawn)
    return Dataset(training, training, held_out)
