"""The datasets on which kernels are compared, with the splits that all kernels share."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn import datasets as shipped

from spinkernel.config.paper import DatasetSettings
from spinkernel.config.studies import RealDataSettings, SyntheticDataSettings
from spinkernel.learning.encoding import FeatureScale
from spinkernel.learning.splits import training_mask
from spinkernel.paper.claims.printed import TASKS
from spinkernel.paper.datasets import Draws, draw_all, draw_dataset

_GENERATORS = {
    "friedman1": shipped.make_friedman1,
    "friedman3": shipped.make_friedman3,
    "hastie": shipped.make_hastie_10_2,
}
_CLASSIFIED = {"circles", "moons", "hastie", "iris", "wine", "breast_cancer"}


@dataclass(frozen=True, eq=False)
class Split:
    """One division of a problem's rows into training and test rows. Scores are paired by its `seed`."""

    seed: int
    training: np.ndarray
    """Indices of rows, as is `test`."""
    test: np.ndarray


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows of one dataset, or of one draw of a synthetic dataset, with their splits."""

    task: str
    """Either "regression" or "classification"."""
    features: np.ndarray
    targets: dict[str, np.ndarray]
    """The values to predict, by the name of the dataset. Datasets with the same features share a problem."""
    splits: list[Split]
    overlap: float = 0.0
    """If the splits share rows, the test rows over the others. It widens an interval over the splits."""


def synthetic_problems(settings: SyntheticDataSettings, paper: DatasetSettings) -> Iterator[Problem]:
    """Draw each synthetic dataset once for each seed, as a problem with a single split.

    The training rows set the scale of the features. A regression's training targets get Gaussian noise, and
    its test targets are the true function.
    """
    for name in settings.datasets:
        for seed in paper.seeds:
            features, targets, count = _draw(name, settings.rows, paper, seed)
            if name in _CLASSIFIED:
                targets = (targets > 0).astype(int)
            else:
                noise = np.random.default_rng([seed, *name.encode()]).normal(size=count)
                targets[:count] += settings.label_noise * targets[:count].std() * noise
            split = Split(seed, *np.split(np.arange(len(targets)), [count]))
            yield Problem(_task(name), FeatureScale.of(features[:count])(features), {name: targets}, [split])


def real_problems(settings: RealDataSettings) -> Iterator[Problem]:
    """Load each of scikit-learn's tables as a problem with repeated random splits.

    The features are scaled over all rows, without the targets, so that all splits share their kernel values.
    """
    for name in settings.datasets:
        features, targets = getattr(shipped, f"load_{name}")(return_X_y=True)
        masks = (
            training_mask(targets, _task(name), settings.test_fraction, seed)
            for seed in range(settings.splits)
        )
        splits = [Split(seed, np.flatnonzero(mask), np.flatnonzero(~mask)) for seed, mask in enumerate(masks)]
        overlap = len(splits[0].test) / len(splits[0].training)
        yield Problem(_task(name), FeatureScale.of(features)(features), {name: targets}, splits, overlap)


def papers_draws(kind: str, settings: DatasetSettings) -> Draws:
    """Draw the paper's own two tasks of "regression" or "classification", and none that a user added."""
    return {task: draws for task, draws in draw_all(kind, settings).items() if task in TASKS[kind]}


def _task(dataset: str) -> str:
    return "classification" if dataset in _CLASSIFIED else "regression"


def _draw(name: str, rows: int, paper: DatasetSettings, seed: int) -> tuple[np.ndarray, np.ndarray, int]:
    """Return the features, the targets and the number of training rows, which come first."""
    if name in _GENERATORS:
        features, targets = _GENERATORS[name](2 * rows, random_state=seed)
        return features, targets, rows
    drawn = draw_dataset(name, paper, seed)
    training, held_out = drawn.training, drawn.held_out
    return np.vstack([training.x, held_out.x]), np.r_[training.y, held_out.y], len(training.y)
