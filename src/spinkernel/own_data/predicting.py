"""Tune a model on the training rows, and predict for others with the choice that it made."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from spinkernel.config.own_data import TuningSettings
from spinkernel.learning.baselines import BASELINES, Kernel, baseline_kernel, gaussian_widths
from spinkernel.learning.gram_roots import load_grams
from spinkernel.learning.learners import learner_for, tune
from spinkernel.learning.tuning import Tuning
from spinkernel.own_data.prepared_rows import PREDICTION_BATCH, Rows
from spinkernel.own_data.preparing import scaler_of


def tune_model(model: str, rows: Rows, gram_files: Sequence[str], settings: Mapping[str, Any]) -> Tuning:
    """`settings` is the config's `tuning`, with a baseline's `count` of widths."""
    learner = learner_for(rows.task, rows.targets[rows.training], _tuning(settings))
    if model not in BASELINES:
        return tune(learner, load_grams(gram_files))
    inputs = scaler_of(rows).unlimited(rows.values[rows.training])
    widths = gaussian_widths(settings["count"])
    return tune(learner, ((width, baseline_kernel(model, width, inputs)(inputs, inputs)) for width in widths))


def predict(
    model: str,
    rows: Rows,
    tuning: Tuning,
    kernel: Kernel | None,
    values: np.ndarray,
    settings: Mapping[str, Any],
) -> np.ndarray:
    """Fit to all the training rows and predict for `values`. A baseline makes its own kernel."""
    scaler = scaler_of(rows)
    scale = scaler.transform if kernel else scaler.unlimited
    training, inputs = scale(rows.values[rows.training]), scale(values)
    kernel = kernel or baseline_kernel(model, tuning.setting, training)
    learner = learner_for(rows.task, rows.targets[rows.training], _tuning(settings))
    fitted = learner.fit(kernel(training, training), tuning.strength)
    batches = np.split(inputs, range(PREDICTION_BATCH, len(inputs), PREDICTION_BATCH))
    return np.concatenate([fitted(kernel(batch, training)) for batch in batches])


def _tuning(settings: Mapping[str, Any]) -> TuningSettings:
    return TuningSettings(**{key: value for key, value in settings.items() if key != "count"})
