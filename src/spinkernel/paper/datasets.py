"""The paper's four tasks, their repeated draws, and the file that holds those."""

from dataclasses import dataclass, fields
from os import PathLike

import numpy as np

from spinkernel.config.paper import ClassificationSettings, DatasetSettings, RegressionSettings
from spinkernel.files.storage import load_archive, save_archive

REGRESSION_TASKS = ("sin", "sinc")
CLASSIFICATION_TASKS = ("circles", "moons")
# By the kind of task.
TASKS = {"regression": REGRESSION_TASKS, "classification": CLASSIFICATION_TASKS}
TASK_COMPONENTS = {"regression": 1, "classification": 2}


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


# Each task's dataset for each seed. Figures and tables show the first.
Draws = dict[str, dict[int, Dataset]]
_ROLES = [field.name for field in fields(Dataset)]


def draw_all(kind: str, settings: DatasetSettings) -> Draws:
    """Every draw of the two tasks of this kind: regression or classification."""
    return {
        task: {seed: draw_dataset(task, settings, seed) for seed in settings.seeds} for task in TASKS[kind]
    }


def draw_dataset(task: str, settings: DatasetSettings, seed: int) -> Dataset:
    """Only the settings for this kind of task are read."""
    if task in REGRESSION_TASKS:
        return _draw_function(task, settings.regression, seed)
    return _draw_classes(task, settings.classification, seed)


def true_function(task: str, x: np.ndarray, period_deg: float) -> np.ndarray:
    """The value of sin or sinc at (samples, 1) angles in radians."""
    turns = np.degrees(x[:, 0]) / period_deg
    return {"sin": np.sin(2 * np.pi * turns), "sinc": np.sinc(2 * turns)}[task]


def _draw_function(task: str, settings: RegressionSettings, seed: int) -> Dataset:
    training = settings.training_points
    evaluation = training + settings.further_evaluation_points
    reach = np.radians(settings.half_range_deg)
    x = np.random.default_rng(seed).uniform(-reach, reach, (evaluation + settings.held_out_points, 1))
    y = true_function(task, x, settings.period_deg)
    parts = slice(training), slice(evaluation), slice(evaluation, None)
    return Dataset(*(Points(x[part], y[part]) for part in parts))


def _draw_classes(task: str, settings: ClassificationSettings, seed: int) -> Dataset:
    # Importing scikit-learn takes a second, which regression need not spend.
    from sklearn.datasets import make_circles, make_moons

    make, shape = {
        "circles": (make_circles, {"factor": settings.circle_factor}),
        "moons": (make_moons, {}),
    }[task]
    state = np.random.RandomState(seed)
    drawn = [
        make(size, noise=settings.noise, random_state=state, **shape)
        for size in (settings.training_points, settings.held_out_points)
    ]
    # The training points alone set the scale.
    low, high = drawn[0][0].min(axis=0), drawn[0][0].max(axis=0)
    reach = np.radians(settings.half_range_deg)
    training, held_out = (Points(reach * (2 * (x - low) / (high - low) - 1), 2 * y - 1) for x, y in drawn)
    return Dataset(training, training, held_out)


def first_training(draws: Draws) -> dict[str, Points]:
    return {task: datasets[min(datasets)].training for task, datasets in draws.items()}


def save_draws(path: str | PathLike[str], draws: Draws) -> None:
    """Arrays such as `sin_training_x`, in radians, whose first axis runs over the seeds."""
    arrays = {}
    for task, datasets in draws.items():
        for role in _ROLES:
            points = [getattr(dataset, role) for dataset in datasets.values()]
            arrays[f"{task}_{role}_x"] = np.array([each.x for each in points])
            arrays[f"{task}_{role}_y"] = np.array([each.y for each in points])
    save_archive(path, {"seeds": {task: list(datasets) for task, datasets in draws.items()}}, **arrays)


def load_draws(path: str | PathLike[str]) -> Draws:
    description, arrays = load_archive(path)

    def points(name: str, index: int) -> Points:
        return Points(arrays[f"{name}_x"][index], arrays[f"{name}_y"][index])

    return {
        task: {
            seed: Dataset(*(points(f"{task}_{role}", index) for role in _ROLES))
            for index, seed in enumerate(seeds)
        }
        for task, seeds in description["seeds"].items()
    }
