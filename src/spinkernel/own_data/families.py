"""The models that are compared on the user's rows, and what each one chooses among."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from spinkernel.files.archives import load_archive, save_archive
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.learning.tuning import Tuning
from spinkernel.simulation.spin_system import SpinSystem

SPIN, GAUSSIAN, LINEAR, CONSTANT = "spin", "rbf", "linear", "constant"
LABELS = {
    SPIN: "simulated spin kernel",
    Source.MEASURED: "measured spin kernel",
    Source.VIRTUAL: "virtual-spectrometer kernel",
    GAUSSIAN: "Gaussian (RBF) kernel",
    LINEAR: "linear model",
    CONSTANT: "constant prediction",
}


@dataclass(frozen=True)
class SpinFamily:
    """Spin kernels of one source."""

    model: str
    kernels: tuple[KernelId, ...]
    span_deg: float
    paths: tuple[str, ...] = ()
    """Of the kernels' files. Without any, `system` is simulated row by row."""
    system: SpinSystem | None = None


@dataclass(frozen=True)
class ClassicalFamily:
    model: str
    count: int = 1
    """Of the Gaussian's widths."""


Family = SpinFamily | ClassicalFamily


@dataclass(frozen=True)
class Choice:
    """One of the things that a model chooses among."""

    parameter: str = ""
    """`span_deg`, `tau`, `N` or `gamma`."""
    value: float | None = None
    kernel: str = ""
    """The label of the spin kernel whose span is tuned."""
    repeats: int | None = None


@dataclass(frozen=True, eq=False)
class Search:
    """A model's cross-validation. It has no choices if all its kernels are incomplete."""

    choices: list[Choice]
    tuning: Tuning
    """With a row for each choice."""
    left_out: list[str]
    """A sentence on each incomplete kernel."""

    @property
    def choice(self) -> Choice:
        return self.choices[self.tuning.best[0]]


def save_search(path: str, search: Search) -> None:
    description = {"choices": list(map(vars, search.choices)), "left_out": search.left_out}
    save_archive(path, description, **vars(search.tuning))


def load_search(path: str) -> Search:
    description, arrays = load_archive(path)
    choices = [Choice(**each) for each in description["choices"]]
    return Search(choices, Tuning(**arrays), description["left_out"])


@dataclass(frozen=True, eq=False)
class Predictions:
    """For the test rows, followed by those of the second file."""

    values: dict[str, np.ndarray]
    """By model."""
    certainty: np.ndarray
    """The simulated spin model's standard deviation, or the probability of the class that it predicts."""
    diagnostics: dict[str, dict[str, Any]]
    """By model, the fields of its kernel's `Diagnostics`."""


def save_predictions(path: str, predictions: Predictions) -> None:
    description = {"models": list(predictions.values), "diagnostics": predictions.diagnostics}
    save_archive(path, description, certainty=predictions.certainty, **predictions.values)


def load_predictions(path: str) -> Predictions:
    description, arrays = load_archive(path)
    values = {model: arrays[model] for model in description["models"]}
    return Predictions(values, arrays["certainty"], description["diagnostics"])
