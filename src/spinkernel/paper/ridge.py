"""Kernel ridge regression by the paper's protocol, with a held-out error beside it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from spinkernel.paper.datasets import Dataset


@dataclass(frozen=True, eq=False)
class RidgeFit:
    floor: float
    strength: float
    """The λ that is best on the evaluation points."""
    weights: np.ndarray
    error: float
    """The paper's mean squared error, on the points that also chose λ."""
    held_out_error: float


def fit_ridge(gram: np.ndarray, dataset: Dataset, settings: Mapping[str, Any]) -> Iterator[RidgeFit]:
    """A fit for each floor of λ, the main one first. `gram` is as `Case.gram` gives it."""
    evaluation, held_out = np.split(gram, [len(dataset.evaluation.y)])
    # One decomposition serves every λ, and needs no positive matrix, which noise would not give.
    values, vectors = np.linalg.eigh(gram[: gram.shape[1]])
    projected = vectors.T @ dataset.training.y
    for floor in dict.fromkeys([settings["floor"], *settings["other_floors"]]):
        steps = round(settings["steps_per_decade"] * np.log10(settings["ceiling"] / floor))
        strengths = np.geomspace(floor, settings["ceiling"], steps + 1)
        weights = (projected / (values + strengths[:, None])) @ vectors.T
        errors = np.mean((weights @ evaluation.T - dataset.evaluation.y) ** 2, axis=1)
        best = np.argmin(errors)
        held_out_error = np.mean((held_out @ weights[best] - dataset.held_out.y) ** 2)
        yield RidgeFit(floor, strengths[best], weights[best], errors[best], held_out_error)
