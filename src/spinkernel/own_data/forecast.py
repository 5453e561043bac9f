"""Time and memory of learning from a table, known before it starts."""

from collections.abc import Mapping, Sequence
from typing import Any

from spinkernel.engines.effort import FLOPS
from spinkernel.own_data.prepared_rows import PREDICTION_BATCH
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_model import SpinModel

# The Gram matrix, its standardised copy and its root, and what an eigendecomposition needs beside them.
_MATRICES_IN_HAND = 7
# Starting Python and importing the libraries.
_SECONDS_PER_JOB = 1.5


def tuning_cost(training_rows: int, task: str, tuning: Mapping[str, Any], grams: int) -> Cost:
    """For matrices of full rank. Those of a Fourier series are quicker."""
    if task == "regression":
        seconds = 8 * training_rows**3 / FLOPS
    else:
        seconds = tuning["folds"] * len(tuning["svm_penalties"]) * (2e-3 + 1.5e-8 * training_rows**2)
    return Cost(grams * seconds, 2**28 + _MATRICES_IN_HAND * 8 * training_rows**2)


def prediction_cost(model: SpinModel, components: int, training_rows: int, other_rows: int) -> Cost:
    fitting = model.cost(components, training_rows)
    # With a stored series nothing is simulated; without, the training rows are simulated twice.
    seconds = 0 if components <= 2 else fitting.seconds * (2 + other_rows / training_rows)
    batch = min(other_rows, PREDICTION_BATCH)
    return Cost(seconds + training_rows**3 / FLOPS, fitting.bytes + 3 * 8 * training_rows * batch)


def forecast(jobs: Sequence[Cost]) -> str:
    minutes = sum(job.seconds + _SECONDS_PER_JOB for job in jobs) / 60
    time = f"{minutes / 60:,.0f} CPU-hours" if minutes > 120 else f"{max(minutes, 1):.0f} CPU-minute(s)"
    return f"about {time}, and up to {max(job.bytes for job in jobs) / 2**30:,.1f} GiB of memory for a job"
