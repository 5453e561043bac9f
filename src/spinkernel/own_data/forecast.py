"""Time and memory of learning from a table, known before it starts."""

from collections.abc import Sequence

from spinkernel.config.own_data import TuningSettings
from spinkernel.engines.effort import FLOPS
from spinkernel.learning.tuning import tuning_bytes
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.spin_model import SpinModel

# Starting Python and importing the libraries.
_SECONDS_PER_JOB = 1.5
_LIBRARY_BYTES = 2**28


def tuning_cost(training_rows: int, classes: int, tuning: TuningSettings, grams: int) -> Cost:
    """For matrices of full rank. Those of a Fourier series are quicker. Regression has no classes."""
    if classes:
        seconds = tuning.folds * len(tuning.svm_penalties) * (2e-3 + 1.5e-8 * training_rows**2)
    else:
        seconds = 8 * training_rows**3 / FLOPS
    return Cost(grams * seconds, _LIBRARY_BYTES + tuning_bytes(training_rows))


def prediction_cost(model: SpinModel, components: int, training_rows: int, other_rows: int) -> Cost:
    fitting = model.cost(components, training_rows)
    # A series is simulated once, whatever the rows.
    seconds = 0 if components <= 2 else fitting.seconds * (1 + other_rows / training_rows)
    return Cost(seconds + 10 * training_rows**3 / FLOPS, fitting.bytes + tuning_bytes(training_rows))


def forecast(jobs: Sequence[Cost]) -> str:
    minutes = sum(job.seconds + _SECONDS_PER_JOB for job in jobs) / 60
    time = f"{minutes / 60:,.0f} CPU-hours" if minutes > 120 else f"{max(minutes, 1):.0f} CPU-minute(s)"
    return f"about {time}, and up to {max(job.bytes for job in jobs) / 2**30:,.1f} GiB of memory for a job"
