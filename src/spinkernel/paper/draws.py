"""Repeated draws of the tasks, and their file."""

from collections.abc import Mapping
from dataclasses import fields
from os import PathLike
from typing import Any

import numpy as np

from spinkernel.files.archives import load_archive, save_archive
from spinkernel.paper.datasets import CLASSIFICATION_TASKS, REGRESSION_TASKS, Dataset, Points, draw_dataset

TASKS = {"regression": REGRESSION_TASKS, "classification": CLASSIFICATION_TASKS}
_ROLES = [field.name for field in fields(Dataset)]

# Each task's dataset for each seed. Figures and tables show the first.
Draws = dict[str, dict[int, Dataset]]


def draw_all(kind: str, settings: Mapping[str, Any]) -> Draws:
    seeds = range(settings["seed"], settings["seed"] + settings["draws"])
    return {task: {seed: draw_dataset(task, settings, seed) for seed in seeds} for task in TASKS[kind]}


def first_draws(draws: Draws) -> Draws:
    return {task: {min(datasets): datasets[min(datasets)]} for task, datasets in draws.items()}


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
