"""The learning tasks, their repeated random draws, and the file that holds those.

To add a task, write one function with the decorator `regression_task` or `classification_task`. The workflow
then draws it, fits it and plots it under the function's name.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from os import PathLike

import numpy as np

from spinkernel.config.paper import ClassificationSettings, DatasetSettings, RegressionSettings
from spinkernel.files.storage import load_archive, save_archive

TargetFunction = Callable[[np.ndarray], np.ndarray]
PointGenerator = Callable[[int, ClassificationSettings, np.random.RandomState], tuple[np.ndarray, np.ndarray]]

REGRESSION_TASKS: dict[str, TargetFunction] = {}
CLASSIFICATION_TASKS: dict[str, PointGenerator] = {}
TASK_COMPONENTS = {"regression": 1, "classification": 2}
"""The two kinds of task, and how many components an input of each has."""


def regression_task(function: TargetFunction) -> TargetFunction:
    """Register y = function(x / period) as a regression task."""
    REGRESSION_TASKS[function.__name__] = function
    return function


def classification_task(generator: PointGenerator) -> PointGenerator:
    """Register a classification task.

    `generator(count, settings, random_state)` returns (count, 2) points on any scale, and their classes 0, 1.
    """
    CLASSIFICATION_TASKS[generator.__name__] = generator
    return generator


@regression_task
def sin(periods: np.ndarray) -> np.ndarray:
    """Return sin(2π u), where u is x in units of the period."""
    return np.sin(2 * np.pi * periods)


@regression_task
def sinc(periods: np.ndarray) -> np.ndarray:
    """Return sin(2π u) / (2π u), where u is x in units of the period."""
    return np.sinc(2 * periods)


@classification_task
def circles(
    count: int, settings: ClassificationSettings, state: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """Draw `count` points on two noisy concentric circles, with the class of each."""
    # Planning imports this module, and must not wait for scikit-learn.
    from sklearn.datasets import make_circles

    return make_circles(count, noise=settings.noise, factor=settings.circle_factor, random_state=state)


@classification_task
def moons(
    count: int, settings: ClassificationSettings, state: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """Draw `count` points on two noisy interleaved half circles, with the class of each."""
    from sklearn.datasets import make_moons

    return make_moons(count, noise=settings.noise, random_state=state)


@dataclass(frozen=True, eq=False)
class Points:
    """Inputs with their targets."""

    x: np.ndarray
    """(samples, components), in radians."""
    y: np.ndarray
    """The function's values, or the classes −1 and 1."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """One random draw of a task."""

    training: Points
    evaluation: Points
    """Where the paper scores a model: the training points first, and for regression some more."""
    held_out: Points
    """Points that take no part in a fit or in the choice of a setting."""

    @property
    def all_points(self) -> Points:
        """The evaluation points, then the held-out ones. They are the rows of a Gram matrix."""
        parts = self.evaluation, self.held_out
        return Points(np.concatenate([part.x for part in parts]), np.concatenate([part.y for part in parts]))


Draws = dict[str, dict[int, Dataset]]
"""`draws[task][seed]` is one dataset. Figures and tables show the draw with the lowest seed."""


def draw_all(kind: str, settings: DatasetSettings) -> Draws:
    """Draw every task of this kind, "regression" or "classification", once for each seed."""
    tasks = list(REGRESSION_TASKS) if kind == "regression" else list(CLASSIFICATION_TASKS)
    return {task: {seed: draw_dataset(task, settings, seed) for seed in settings.seeds} for task in tasks}


def draw_dataset(task: str, settings: DatasetSettings, seed: int) -> Dataset:
    """Draw the training, evaluation and held-out points of one task, such as "sin" or "moons"."""
    if task in REGRESSION_TASKS:
        return _draw_function(REGRESSION_TASKS[task], settings.regression, seed)
    return _draw_classes(CLASSIFICATION_TASKS[task], settings.classification, seed)


def _draw_function(function: TargetFunction, settings: RegressionSettings, seed: int) -> Dataset:
    """Sample x uniformly within the half range. One seed gives the same x for every function."""
    training = settings.training_points
    evaluation = training + settings.further_evaluation_points
    half_range = np.radians(settings.half_range_deg)
    size = (evaluation + settings.held_out_points, 1)
    x = np.random.default_rng(seed).uniform(-half_range, half_range, size)
    y = function(np.degrees(x[:, 0]) / settings.period_deg)
    parts = slice(training), slice(evaluation), slice(evaluation, None)
    return Dataset(*(Points(x[part], y[part]) for part in parts))


def _draw_classes(generator: PointGenerator, settings: ClassificationSettings, seed: int) -> Dataset:
    """Scale each component linearly, so that the training points span the half range on both sides of 0."""
    state = np.random.RandomState(seed)
    drawn = [
        generator(size, settings, state) for size in (settings.training_points, settings.held_out_points)
    ]
    training_x = drawn[0][0]
    low, high = training_x.min(axis=0), training_x.max(axis=0)
    half_range = np.radians(settings.half_range_deg)
    training, held_out = (
        Points(half_range * (2 * (x - low) / (high - low) - 1), 2 * y - 1) for x, y in drawn
    )
    return Dataset(training, training, held_out)


def first_draws(draws: Draws) -> dict[str, Dataset]:
    """Return each task's dataset of the lowest seed, which is the one that figures show."""
    return {task: datasets[min(datasets)] for task, datasets in draws.items()}


_PARTS = [field.name for field in fields(Dataset)]


def save_draws(path: str | PathLike[str], draws: Draws) -> None:
    """Write an `.npz` file of arrays such as `sin_training_x`, whose first axis runs over the seeds."""
    arrays = {}
    for task, datasets in draws.items():
        for part in _PARTS:
            points = [getattr(dataset, part) for dataset in datasets.values()]
            arrays[f"{task}_{part}_x"] = np.array([each.x for each in points])
            arrays[f"{task}_{part}_y"] = np.array([each.y for each in points])
    save_archive(path, {"seeds": {task: list(datasets) for task, datasets in draws.items()}}, **arrays)


def load_draws(path: str | PathLike[str]) -> Draws:
    """Read the file that `save_draws` wrote."""
    description, arrays = load_archive(path)

    def points(name: str, index: int) -> Points:
        return Points(arrays[f"{name}_x"][index], arrays[f"{name}_y"][index])

    return {
        task: {
            seed: Dataset(*(points(f"{task}_{part}", index) for part in _PARTS))
            for index, seed in enumerate(seeds)
        }
        for task, seeds in description["seeds"].items()
    }
