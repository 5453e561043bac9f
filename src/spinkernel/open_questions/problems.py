"""The datasets on which kernels are compared, with the splits that every kernel meets alike."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn import datasets as shipped

from spinkernel.config.paper import DatasetSettings
from spinkernel.config.studies import RealDataSettings, SyntheticDataSettings
from spinkernel.learning.encoding import FeatureScale
from spinkernel.learning.splits import training_mask
from spinkernel.paper.datasets import draw_dataset

_GENERATORS = {
    "friedman1": shipped.make_friedman1,
    "friedman3": shipped.make_friedman3,
    "hastie": shipped.make_hastie_10_2,
}
_CLASSIFIED = {"circles", "moons", "hastie", "iris", "wine", "breast_cancer"}


@dataclass(frozen=True, eq=False)
class Split:
    seed: int
    training: np.ndarray
    """Indices of rows, as is `test`."""
    test: np.ndarray


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows whose Gram matrix is made once, and serves all their splits."""

    dataset: str
    features: np.ndarray
    targets: np.ndarray
    """Classes count from 0."""
    splits: list[Split]
    overlap: float = 0.0
    """Where splits share rows: the test rows over the others, which widens an interval over the splits."""

    @property
    def task(self) -> str:
        return _task(self.dataset)


def synthetic_problems(settings: SyntheticDataSettings, paper: DatasetSettings) -> Iterator[Problem]:
    """One for each task and draw. The draws are independent, and a regression's test rows have no noise."""
    for name in settings.datasets:
        for seed in paper.seeds:
            features, targets, count = _draw(name, settings.rows, paper, seed)
            if name in _CLASSIFIED:
                targets = (targets > 0).astype(int)
            else:
                noise = np.random.default_rng([seed, *name.encode()]).normal(size=count)
                targets[:count] += settings.label_noise * targets[:count].std() * noise
            split = Split(seed, *np.split(np.arange(len(targets)), [count]))
            yield Problem(name, FeatureScale.of(features[:count])(features), targets, [split])


def real_problems(settings: RealDataSettings) -> Iterator[Problem]:
    """The features of all rows set the scale, though never a target, so that one Gram matrix is enough."""
    for name in settings.datasets:
        features, targets = getattr(shipped, f"load_{name}")(return_X_y=True)
        masks = (
            training_mask(targets, _task(name), settings.test_fraction, seed)
            for seed in range(settings.splits)
        )
        splits = [Split(seed, np.flatnonzero(mask), np.flatnonzero(~mask)) for seed, mask in enumerate(masks)]
        overlap = len(splits[0].test) / len(splits[0].training)
        yield Problem(name, FeatureScale.of(features)(features), targets, splits, overlap)


def _task(dataset: str) -> str:
    return "classification" if dataset in _CLASSIFIED else "regression"


def _draw(name: str, rows: int, paper: DatasetSettings, seed: int) -> tuple[np.ndarray, np.ndarray, int]:
    """Features and targets, and how many of them, from the first on, are for training."""
    if name in _GENERATORS:
        features, targets = _GENERATORS[name](2 * rows, random_state=seed)
        return features, targets, rows
    drawn = draw_dataset(name, paper, seed)
    training, held_out = drawn.training, drawn.held_out
    return np.vstack([training.x, held_out.x]), np.r_[training.y, held_out.y], len(training.y)
