"""The models that are compared on the user's table: their tuning grids, result files and costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spinkernel.config.own_data import TuningSettings
from spinkernel.engines.effort import FLOPS
from spinkernel.files.storage import load_archive, save_archive
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.learning.tuning import Tuning, tuning_bytes
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_model import SpinModel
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
    """The spin kernels, all from one source, that one model is tuned over.

    `model` is its name in the results, and `span_deg` the widest span that is tried.
    """

    model: str
    kernels: tuple[KernelId, ...]
    span_deg: float
    paths: tuple[str, ...] = ()
    """The kernels' files. Without any, `system` is simulated row by row."""
    system: SpinSystem | None = None


@dataclass(frozen=True)
class ClassicalFamily:
    """A classical model, "rbf" or "linear", and the size of its grid of kernels."""

    model: str
    count: int = 1
    """The number of the Gaussian's widths that are tried."""


Family = SpinFamily | ClassicalFamily


@dataclass(frozen=True)
class Choice:
    """The hyperparameters of one kernel in a grid search, as the results show them."""

    parameter: str = ""
    """`span_deg`, `tau`, `N` or `gamma`."""
    value: float | None = None
    kernel: str = ""
    """The label of the spin kernel whose span is tuned."""
    repeats: int | None = None


@dataclass(frozen=True, eq=False)
class Search:
    """One model's grid search. It has no choices if all its kernels are incomplete."""

    choices: list[Choice]
    tuning: Tuning
    """The cross-validated losses, with a row for each choice."""
    left_out: list[str]
    """A sentence on each incomplete kernel."""

    @property
    def choice(self) -> Choice:
        """The kernel with the lowest cross-validated loss."""
        return self.choices[self.tuning.best[0]]


def save_search(path: str, search: Search) -> None:
    """Write a grid search to an `.npz` file."""
    arrays = {name: value for name, value in vars(search.tuning).items() if isinstance(value, np.ndarray)}
    description = {"choices": list(map(vars, search.choices)), "left_out": search.left_out}
    save_archive(path, description | {"refined": search.tuning.refined}, **arrays)


def load_search(path: str) -> Search:
    """Return the grid search that `save_search` wrote."""
    description, arrays = load_archive(path)
    choices = [Choice(**each) for each in description["choices"]]
    refined = description["refined"] and tuple(description["refined"])
    return Search(choices, Tuning(**arrays, refined=refined), description["left_out"])


@dataclass(frozen=True, eq=False)
class Predictions:
    """Every model's predictions for the test rows, followed by those for the rows of the second file."""

    values: dict[str, np.ndarray]
    """Each model's predictions, by its name."""
    certainty: np.ndarray
    """The simulated spin model's standard deviation, or the probability of the class that it predicts."""
    diagnostics: dict[str, dict[str, Any]]
    """By model, the fields of its kernel's `Diagnostics`."""


def save_predictions(path: str, predictions: Predictions) -> None:
    """Write the predictions to an `.npz` file."""
    description = {"models": list(predictions.values), "diagnostics": predictions.diagnostics}
    save_archive(path, description, certainty=predictions.certainty, **predictions.values)


def load_predictions(path: str) -> Predictions:
    """Return the predictions that `save_predictions` wrote."""
    description, arrays = load_archive(path)
    values = {model: arrays[model] for model in description["models"]}
    return Predictions(values, arrays["certainty"], description["diagnostics"])


# Starting Python and importing the libraries.
_SECONDS_PER_JOB = 1.5
_LIBRARY_BYTES = 2**28
# Refining a choice on all rows usually tries two kernels, each at three or four regularisations.
REFINING_KERNELS = 2
_REFINING_FITS = 7


def tuning_cost(fitted_rows: int, tuning_rows: int, classes: int, tuning: TuningSettings, grams: int) -> Cost:
    """Estimate the time and memory of tuning over `grams` Gram matrices of full rank, apart from simulation.

    The grid is searched on `tuning_rows` of the `fitted_rows`. `classes` is their number, and 0 for
    regression.
    """

    def svm_seconds(rows: int) -> float:
        """Estimate the time to cross-validate one C: a fixed overhead, and a time for each Gram entry."""
        return tuning.folds * (2e-3 + 1.5e-8 * rows**2)

    if classes:
        search, one_fit = len(tuning.svm_penalties) * svm_seconds(tuning_rows), svm_seconds(fitted_rows)
    else:
        search, one_fit = 8 * tuning_rows**3 / FLOPS, fitted_rows**3 / 3 / FLOPS
    refinement = _REFINING_FITS * one_fit if fitted_rows > tuning_rows else 0
    return Cost(grams * search + refinement, _LIBRARY_BYTES + tuning_bytes(fitted_rows))


def prediction_cost(model: SpinModel, components: int, training_rows: int, other_rows: int) -> Cost:
    """Estimate the time and memory of fitting the chosen models, and of predicting for `other_rows` rows.

    `components` is the number of stages of evolution for each row.
    """
    fitting = model.cost(components, training_rows)
    # A series is simulated once, whatever the rows.
    seconds = 0 if components <= 2 else fitting.seconds * (1 + other_rows / training_rows)
    return Cost(seconds + 4 * training_rows**3 / FLOPS, fitting.bytes + tuning_bytes(training_rows))


def forecast(jobs: Sequence[Cost]) -> str:
    """Return a phrase that states the total CPU time of these jobs, and the memory of the largest."""
    minutes = sum(job.seconds + _SECONDS_PER_JOB for job in jobs) / 60
    time = f"{minutes / 60:,.0f} CPU-hours" if minutes > 120 else f"{max(minutes, 1):.0f} CPU-minute(s)"
    return f"about {time}, and up to {max(job.bytes for job in jobs) / 2**30:,.1f} GiB of memory for a job"
