"""Tuning each model on the user's training rows, and predicting with the hyperparameters that it chose."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from spinkernel.config.own_data import TuningSettings
from spinkernel.kernels.identity import KernelId
from spinkernel.kernels.series import load_kernel
from spinkernel.learning.candidates import AnyKernel, Candidate, baseline_kernel, gaussian_widths
from spinkernel.learning.encoding import Features, select_rows
from spinkernel.learning.estimators import SpinClassifier, SpinEstimator, SpinRegressor
from spinkernel.learning.grams import load_gram
from spinkernel.learning.preprocessing import frame_of
from spinkernel.learning.training import Samples, TrainingSet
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


def training_set(rows: Rows, tuning: TuningSettings) -> TrainingSet:
    """Return the training rows as the estimators prepare them, so classical models get the same inputs."""
    targets = rows.targets[rows.training]
    features = rows.in_model_units(rows.training_features)
    samples = Samples(features, targets, np.ones(len(targets)), rows.training_groups, rows.training_times)
    return TrainingSet(samples, rows.task, tuning, rows.class_weight, rows.ranges, bool(rows.phases))


def tuning_rows_and_inputs(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Return the rising indices of the rows that are tuned on, and their (rows, columns) scaled inputs."""
    training = training_set(rows, TuningSettings())
    chosen = training.tuning_rows[np.argsort(training.rows[training.tuning_rows])]
    return np.flatnonzero(rows.training)[training.rows[chosen]], training.inputs[chosen]


def search(family: Family, rows: Rows, tuning: TuningSettings, gram_files: Sequence[str] = ()) -> Search:
    """Tune one model on the training rows.

    `gram_files` hold the Gram matrices that other jobs have simulated for the rows of
    `tuning_rows_and_inputs`, in the order of the candidates. Without them, the matrices are computed here.
    """
    if isinstance(family, ClassicalFamily):
        return _search_classical(family, training_set(rows, tuning))
    kernels, left_out = _usable_kernels(family)
    if not kernels:
        return Search([], Tuning(np.empty(0), np.empty(0), np.empty(0)), left_out)
    estimator = _prepared_estimator(family, list(kernels.values()), rows, tuning)
    training, candidates = estimator.training_, estimator.candidates_
    if gram_files:
        # The files have the rows in the table's order, and the training set has them sorted.
        ranks = np.argsort(np.argsort(training.rows[training.tuning_rows]))
        grams = (load_gram(path)[np.ix_(ranks, ranks)] for path in gram_files)
    else:
        grams = (candidate.gram(training.inputs[training.tuning_rows]) for candidate in candidates)
    found = training.tune(enumerate(grams), lambda index: candidates[index].gram(training.inputs))
    names = [name for name in kernels for _ in range(len(candidates) // len(kernels))]
    return Search([_choice(*pair) for pair in zip(candidates, names, strict=True)], found, left_out)


def _search_classical(family: ClassicalFamily, training: TrainingSet) -> Search:
    """Tune the Gaussian's width and the regularisation, or for the linear model the latter alone."""
    widths, inputs = gaussian_widths(family.count), training.inputs
    kernels = [baseline_kernel(family.model, each, inputs) for each in widths]
    sample = inputs[training.tuning_rows]
    grams = (kernel(sample, sample) for kernel in kernels)
    found = training.tune(zip(widths, grams, strict=True), lambda index: kernels[index](inputs, inputs))
    choices = [Choice("gamma", width) if family.model == GAUSSIAN else Choice() for width in widths]
    return Search(choices, found, [])


def predict(
    searches: Mapping[Family, Search],
    rows: Rows,
    tuning: TuningSettings,
    new: Sequence[Features],
) -> tuple[Predictions, SpinEstimator]:
    """Fit every model to all training rows, and predict for the test rows and then the rows of `new`.

    Also returns the fitted estimator of the simulated spin kernel.
    """
    parts = [select_rows(rows.features, ~rows.training), *new]
    features = {name: np.concatenate([part[name] for part in parts]) for name in rows.features}
    frame, values = frame_of(rows.in_model_units(features)), {}
    training = training_set(rows, tuning)
    diagnostics: dict[str, dict[str, Any]] = {}
    for family, found in searches.items():
        if isinstance(family, ClassicalFamily):
            values[family.model], diagnosis = _predict_classical(
                family.model, found.tuning, training, rows.in_model_units(features)
            )
            diagnostics |= diagnosis
        elif found.choices:
            estimator = _prepared_estimator(family, list(_usable_kernels(family)[0].values()), rows, tuning)
            estimator.refit(estimator.candidates_[found.tuning.best[0]], found.tuning.regularisation)
            diagnostics[family.model] = vars(estimator.diagnostics_)
            if family.model == SPIN:
                simulated = estimator
                values[SPIN], certainty = _with_certainty(estimator, frame)
            else:
                values[family.model] = estimator.predict(frame)
    values[CONSTANT] = np.full(len(frame), _best_constant(rows))
    return Predictions(values, certainty, diagnostics), simulated


def _usable_kernels(family: SpinFamily) -> tuple[dict[KernelId, AnyKernel], list[str]]:
    """Return the family's complete kernels by their ids, and a sentence on each incomplete one."""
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
) -> SpinClassifier | SpinRegressor:
    """Return the estimator for these kernels, with its rows prepared but nothing simulated yet."""
    shared: dict[str, Any] = {"phases": bool(rows.phases), "span_deg": family.span_deg, "ranges": rows.ranges}
    estimator: SpinClassifier | SpinRegressor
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
    return estimator.prepare(
        frame, rows.targets[rows.training], groups=rows.training_groups, times=rows.training_times
    )


def _choice(candidate: Candidate, name: KernelId) -> Choice:
    """Describe a candidate by the hyperparameter that is tuned: its span or, for phases, its τ or N."""
    if encoding := candidate.encoding:
        return Choice("span_deg", encoding.span_deg, f"{name.sample} {name.label}".strip(), encoding.repeats)
    return Choice(name.source.time_key, name.time, name.sample)


def _with_certainty(estimator: Any, frame: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the predictions, and the standard deviation or probability of each. Rows are simulated once."""
    if isinstance(estimator, SpinRegressor):
        return estimator.predict(frame, return_std=True)
    probabilities = estimator.predict_proba(frame)
    chosen = np.argmax(probabilities * estimator.class_weight_, axis=1)
    return estimator.classes_[chosen], probabilities[np.arange(len(chosen)), chosen]


def _predict_classical(
    model: str, tuning: Tuning, training: TrainingSet, features: Features
) -> tuple[np.ndarray, dict[str, dict[str, Any]]]:
    """Return a classical model's predictions for these rows and, for the Gaussian, its diagnostics."""
    kernel, inputs = baseline_kernel(model, tuning.setting, training.inputs), training.inputs
    gram = kernel(inputs, inputs)
    fitted = training.learner.fit(gram, tuning.regularisation)
    new = batches(training.preprocessor(features), len(inputs))
    predicted = np.concatenate([fitted(kernel(batch, inputs)) for batch in new])
    return predicted, {model: vars(training.diagnose(gram))} if model == GAUSSIAN else {}


def _best_constant(rows: Rows) -> Any:
    """Return the training rows' commonest class, or their mean target."""
    targets = rows.targets[rows.training]
    classes, counts = np.unique(targets, return_counts=True)
    return classes[counts.argmax()] if rows.classes else targets.mean()
