"""Study 1: the spin kernel and a Gaussian, tuned and scored on the same splits."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from spinkernel.config.own_data import TuningSettings
from spinkernel.config.paper import DatasetSettings
from spinkernel.learning.baselines import Kernel, baseline_kernel, gaussian_widths
from spinkernel.learning.learners import learner_for, tune
from spinkernel.open_questions.real_datasets import real_dataset
from spinkernel.own_data.preparing import training_mask
from spinkernel.paper.datasets import REGRESSION_TASKS, Points, draw_dataset

Record = dict[str, Any]


def paper_task_trials(
    name: str, kernels: Mapping[float, Kernel], datasets: DatasetSettings, tuning: TuningSettings
) -> Iterator[Record]:
    """One trial for each draw of the task. The draws are independent."""
    task = "regression" if name in REGRESSION_TASKS else "classification"
    for seed in datasets.seeds:
        drawn = draw_dataset(name, datasets, seed)
        points = Points(
            np.vstack([drawn.training.x, drawn.held_out.x]), np.r_[drawn.training.y, drawn.held_out.y]
        )
        training = np.arange(len(points.y)) < len(drawn.training.y)
        grams = {tau: kernel(points.x, drawn.training.x) for tau, kernel in kernels.items()}
        trial = _trial(task, points, training, grams, tuning)
        yield {"dataset": name, "task": task, "seed": seed, "overlap": 0.0} | trial


def real_data_trials(
    name: str, grams: Mapping[float, np.ndarray], splits: int, test_fraction: float, tuning: TuningSettings
) -> Iterator[Record]:
    """One trial for each random split. `grams` hold all the rows."""
    task, points = real_dataset(name)
    for seed in range(splits):
        training = training_mask(points.y, task, test_fraction, seed)
        columns = {tau: gram[:, training] for tau, gram in grams.items()}
        trial = _trial(task, points, training, columns, tuning)
        yield {
            "dataset": name,
            "task": task,
            "seed": seed,
            "overlap": (~training).sum() / training.sum(),
        } | trial


def _trial(
    task: str,
    points: Points,
    training: np.ndarray,
    spin: Mapping[float, np.ndarray],
    tuning: TuningSettings,
) -> Record:
    """`spin` has, for each τ, the kernel between all the rows and the training rows."""
    inputs = points.x[training]
    gaussian = {
        gamma: baseline_kernel("rbf", gamma, inputs)(points.x, inputs) for gamma in gaussian_widths(len(spin))
    }
    learner, truth = learner_for(task, points.y[training], tuning), points.y[~training]
    record: Record = {}
    for model, grams in {"spin": spin, "gaussian": gaussian}.items():
        choice = tune(learner, ((setting, gram[training]) for setting, gram in grams.items()))
        gram = grams[choice.setting]
        predicted = learner.fit(gram[training], choice.strength)(gram[~training])
        score = (
            np.sqrt(np.mean((predicted - truth) ** 2))
            if task == "regression"
            else np.mean(predicted == truth)
        )
        record |= {
            f"{model}_score": score,
            f"{model}_setting": choice.setting,
            f"{model}_strength": choice.strength,
            f"{model}_at_edge": any(choice.edges),
        }
    return record
