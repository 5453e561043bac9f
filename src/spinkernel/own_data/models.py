"""Tune each model on the training rows, and predict for others with the choice that it made."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from spinkernel.config.own_data import TuningSettings
from spinkernel.kernels.identity import KernelId
from spinkernel.kernels.series import load_kernel
from spinkernel.learning.candidates import AnyKernel, Candidate, baseline_kernel, gaussian_widths
from spinkernel.learning.encoding import Features, select_rows
from spinkernel.learning.estimators import SpinClassifier, SpinEstimator, SpinRegressor
from spinkernel.learning.grams import diagnose, load_gram
from spinkernel.learning.learners import Learner, learner_for, tune
from spinkernel.learning.preprocessing import Preprocessor, frame_of
from spinkernel.learning.tuning import Tuning, batches
from spinkernel.own_data.families import (
    CONSTANT,
    GAUSSIAN,
    SPIN,
    Choice,
    ClassicalFamily,
    Family,
    Predictions,
    Search,
    SpinFamily,
)
from spinkernel.own_data.prepared_rows import Rows
from spinkernel.simulation.jobs import spin_kernel


def scaled_inputs(rows: Rows, features: Features) -> np.ndarray:
    """As the spin estimators scale them, so that the classical models see the same numbers."""
    preprocessor = Preprocessor(rows.in_model_units(rows.training_features), rows.ranges, bool(rows.phases))
    return preprocessor(rows.in_model_units(features))


def search(family: Family, rows: Rows, tuning: TuningSettings, gram_files: Sequence[str] = ()) -> Search:
    """`gram_files` hold the matrices that other jobs have simulated, in the order of the candidates."""
    if isinstance(family, ClassicalFamily):
        inputs, widths = scaled_inputs(rows, rows.training_features), gaussian_widths(family.count)
        grams = ((width, baseline_kernel(family.model, width, inputs)(inputs, inputs)) for width in widths)
        choices = [Choice("gamma", width) if family.model == GAUSSIAN else Choice() for width in widths]
        return Search(choices, tune(_learner(rows, tuning), grams), [])
    kernels, left_out = _usable_kernels(family)
    if not kernels:
        return Search([], Tuning(*np.empty((3, 0))), left_out)
    estimator = _prepared_estimator(family, list(kernels.values()), rows, tuning)
    candidates, names = estimator.candidates_, {id(kernel): name for name, kernel in kernels.items()}
    assembled = (candidate.gram(estimator.training_.inputs) for candidate in candidates)
    found = estimator.cross_validate(map(load_gram, gram_files) if gram_files else assembled)
    return Search([_choice(each, names[id(each.kernel)]) for each in candidates], found, left_out)


def predict(
    searches: Mapping[Family, Search],
    rows: Rows,
    tuning: TuningSettings,
    new: Sequence[Features],
) -> tuple[Predictions, SpinEstimator]:
    """Fit every model to all the training rows. The estimator is that of the simulated spin kernel."""
    parts = [select_rows(rows.features, ~rows.training), *new]
    features = {name: np.concatenate([part[name] for part in parts]) for name in rows.features}
    frame, values = frame_of(rows.in_model_units(features)), {}
    diagnostics: dict[str, dict[str, Any]] = {}
    for family, found in searches.items():
        if isinstance(family, ClassicalFamily):
            values[family.model], diagnosis = _predict_classically(
                family.model, found, rows, tuning, features
            )
            diagnostics |= diagnosis
        elif found.choices:
            estimator = _prepared_estimator(family, list(_usable_kernels(family)[0].values()), rows, tuning)
            estimator.refit(estimator.candidates_[found.tuning.best[0]], found.tuning.regularisation)
            values[family.model], certainty = _with_certainty(estimator, frame)
            diagnostics[family.model] = vars(estimator.diagnostics_)
            if family.model == SPIN:
                simulated, simulated_certainty = estimator, certainty
    values[CONSTANT] = np.full(len(frame), _best_constant(rows))
    return Predictions(values, simulated_certainty, diagnostics), simulated


def _usable_kernels(family: SpinFamily) -> tuple[dict[KernelId, AnyKernel], list[str]]:
    """And a sentence on each one that is incomplete."""
    if family.system:
        return {name: spin_kernel(family.system, name.time) for name in family.kernels}, []
    stored = dict(zip(family.kernels, map(load_kernel, family.paths), strict=True))
    left_out = [
        f"The {name.source} kernel {name.name} is incomplete, and was left out: {kernel.incomplete}."
        for name, kernel in stored.items()
        if kernel.incomplete
    ]
    return {name: kernel for name, kernel in stored.items() if not kernel.incomplete}, left_out


def _prepared_estimator(
    family: SpinFamily, kernels: list[AnyKernel], rows: Rows, tuning: TuningSettings
) -> SpinEstimator:
    shared: dict[str, Any] = {"phases": bool(rows.phases), "span_deg": family.span_deg, "ranges": rows.ranges}
    estimator: SpinEstimator
    if rows.classes:
        estimator = SpinClassifier(
            kernels,
            class_weight=rows.class_weight,
            Cs=tuning.svm_penalties,
            folds=tuning.folds,
            random_state=tuning.seed,
            **shared,
        )
    else:
        estimator = SpinRegressor(kernels, alphas=tuning.ridge_lambdas, **shared)
    frame = frame_of(rows.in_model_units(rows.training_features))
    return estimator.prepare(frame, rows.targets[rows.training], rows.training_groups)


def _choice(candidate: Candidate, name: KernelId) -> Choice:
    if encoding := candidate.encoding:
        return Choice("span_deg", encoding.span_deg, f"{name.sample} {name.label}".strip(), encoding.repeats)
    return Choice(name.source.time_key, name.time, name.sample)


def _with_certainty(estimator: Any, frame: Any) -> tuple[np.ndarray, np.ndarray]:
    """Both from one simulation of the rows."""
    if isinstance(estimator, SpinRegressor):
        return estimator.predict(frame, return_std=True)
    probabilities = estimator.predict_proba(frame)
    return estimator.classes_[probabilities.argmax(axis=1)], probabilities.max(axis=1)


def _learner(rows: Rows, tuning: TuningSettings) -> Learner:
    return learner_for(
        rows.task, rows.targets[rows.training], tuning, rows.training_groups, rows.class_weight
    )


def _predict_classically(
    model: str, found: Search, rows: Rows, tuning: TuningSettings, features: Features
) -> tuple[np.ndarray, dict[str, dict[str, Any]]]:
    training, inputs = scaled_inputs(rows, rows.training_features), scaled_inputs(rows, features)
    kernel = baseline_kernel(model, found.tuning.setting, training)
    gram = kernel(training, training)
    fitted = _learner(rows, tuning).fit(gram, found.tuning.regularisation)
    predicted = np.concatenate([fitted(kernel(batch, training)) for batch in batches(inputs, len(training))])
    if model != GAUSSIAN:
        return predicted, {}
    return predicted, {model: vars(diagnose(gram, training, rows.targets[rows.training], rows.task))}


def _best_constant(rows: Rows) -> Any:
    targets = rows.targets[rows.training]
    classes, counts = np.unique(targets, return_counts=True)
    return classes[counts.argmax()] if rows.classes else targets.mean()
