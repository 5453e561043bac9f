"""A fitted estimator as an `.npz` file that opens without pickle.

A kernel model is its training rows and its tuned choice, so the file holds those. Loading simulates the rows'
states once and solves for the coefficients, but tunes nothing.

Format 2 adds the rows' weights and times, and a classifier's calibration. A model of format 1 was fitted by a
slightly different method, which `_Format1TrainingSet` keeps so that its predictions stay the same.
"""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from spinkernel.config.own_data import TuningSettings
from spinkernel.errors import InputError
from spinkernel.files.storage import load_archive, save_archive
from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import FourierKernel
from spinkernel.learning.calibration import Calibration
from spinkernel.learning.candidates import Candidate
from spinkernel.learning.encoding import Encoding
from spinkernel.learning.estimators import SpinClassifier, SpinEstimator, SpinRegressor
from spinkernel.learning.learners import ClassWeight, learner_for
from spinkernel.learning.preprocessing import Preprocessor, frame_of
from spinkernel.learning.support_vectors import CalibratedSvmLearner, SvmLearner
from spinkernel.learning.training import Samples, TrainingSet
from spinkernel.simulation.spin_kernel import SpinKernel

FORMAT_VERSION = 2
_ESTIMATORS = {estimator.task: estimator for estimator in (SpinClassifier, SpinRegressor)}


def save_model(path: str | PathLike[str], model: SpinEstimator) -> None:
    """Write a fitted `SpinClassifier` or `SpinRegressor` for `load_model`. The file holds its training rows.

    Raises:
        InputError: if the model is another kind of object, or has not been fitted.
    """
    if not isinstance(model, SpinEstimator):
        raise InputError(
            f"save_model(path, model) takes a SpinClassifier or a SpinRegressor as its model, not a "
            f"{type(model).__name__}. To keep a pipeline or a grid search, pickle it"
        )
    if not model.__sklearn_is_fitted__():
        raise InputError("only a fitted model can be saved; call its fit first")
    samples, kernel = model.training_.given, model.kernel_
    parameters = {
        name: getattr(model, name)
        for name in model.get_params(deep=False).keys() - {"kernel", "spins", "tau"}
    }
    if isinstance(model, SpinClassifier):
        # The seed that drew the folds, whatever kind of `random_state` gave it.
        parameters["random_state"] = model.training_.settings.seed
    fields = (
        vars(kernel.model())
        if isinstance(kernel, SpinKernel)
        else {name: getattr(kernel, name) for name in kernel.__dataclass_fields__}
    )
    kernel_arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
    description = {
        "model_format_version": 1 if isinstance(model.training_, _Format1TrainingSet) else FORMAT_VERSION,
        "task": model.task,
        # JSON would turn the keys of a dict into texts.
        "parameters": {
            name: value for name, value in sorted(parameters.items()) if not isinstance(value, Mapping)
        },
        "mappings": {
            name: list(value.items())
            for name, value in sorted(parameters.items())
            if isinstance(value, Mapping)
        },
        "features": list(samples.features),
        "features_are_named": hasattr(model, "feature_names_in_"),
        "kernel": {name: value for name, value in fields.items() if name not in kernel_arrays},
        "encoding": model.candidate_.encoding and vars(model.candidate_.encoding),
        # λ or C.
        "strength": model.regularisation_,
        "calibration": vars(model.calibration_) if isinstance(model, SpinClassifier) else None,
    }
    arrays = {f"feature_{index}": values for index, values in enumerate(samples.features.values())}
    arrays |= {f"kernel_{name}": values for name, values in kernel_arrays.items()}
    arrays |= {"targets": np.array(samples.targets.tolist()), "weights": samples.weights}
    arrays |= {name: each for name in ("groups", "times") if (each := getattr(samples, name)) is not None}
    save_archive(path, json.loads(json.dumps(description, default=lambda value: value.tolist())), **arrays)


def load_model(path: str | PathLike[str]) -> SpinClassifier | SpinRegressor:
    """The fitted estimator in `results/own_data/model.npz`, or in a file that `save_model` wrote.

    It predicts for raw features: `model.predict(frame[model.feature_names_in_])`. Its `kernel` is the chosen
    one, and it has no `tuning_`. Loading simulates the training rows once.

    Raises:
        InputError: if the file holds no model, or one from a newer release.
    """
    description, arrays = load_archive(path)
    if "model_format_version" not in description:
        raise InputError(f"{path}: not a model file")
    if (version := description["model_format_version"]) > FORMAT_VERSION:
        raise InputError(f"{path}: model format {version} needs a newer release of spinkernel")
    kernel = _kernel(description["kernel"], arrays)
    parameters = description["parameters"] | {
        name: dict(pairs) for name, pairs in description["mappings"].items()
    }
    frame = frame_of({name: arrays[f"feature_{index}"] for index, name in enumerate(description["features"])})
    if not description["features_are_named"]:
        frame.columns = range(frame.shape[1])
    model: Any = _ESTIMATORS[description["task"]](kernel, **parameters)
    candidate = Candidate(kernel, description["encoding"] and Encoding(**description["encoding"]))
    model.prepare(
        frame,
        arrays["targets"],
        arrays.get("weights"),
        groups=arrays.get("groups"),
        times=arrays.get("times"),
        training_set=_Format1TrainingSet if version == 1 else TrainingSet,
    )
    stored = description.get("calibration")
    options = {"calibration": Calibration(stored["slope"], np.array(stored["offsets"]))} if stored else {}
    return model.refit(candidate, description["strength"], **options)


def _kernel(fields: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> SpinKernel | FourierKernel:
    """Rebuild the kernel from its fields in the description, and from the arrays named `kernel_…`."""
    fields = fields | {
        name.removeprefix("kernel_"): values for name, values in arrays.items() if name.startswith("kernel_")
    }
    if "coefficients" in fields:
        return FourierKernel(source=Source(fields.pop("source")), **fields)
    return SpinKernel(**fields)


class _Format1TrainingSet(TrainingSet):
    """The rows of a model of format 1: not merged or clipped, and with the plain learner of their task."""

    def __init__(
        self,
        given: Samples,
        task: str,
        settings: TuningSettings,
        class_weight: ClassWeight,
        ranges: Mapping[str, Sequence[float]],
        phases: bool,
    ) -> None:
        """Set the attributes of a `TrainingSet`, with every row kept and no outlier limited."""
        self.given, self.samples, self.task, self.settings, self._phases = (
            given,
            given,
            task,
            settings,
            phases,
        )
        self.rows = np.arange(len(given.targets))
        self.preprocessor = Preprocessor(given.features, ranges, phases, limit_outliers=False)
        self.inputs = self.preprocessor(given.features)
        plain = learner_for(task, given.targets, settings, given.groups, class_weight)
        if isinstance(plain, SvmLearner):
            self.learner = _Format1SvmLearner(plain, plain.weights, costs=np.ones(len(plain.classes)))
        else:
            self.learner = plain


class _Format1SvmLearner(CalibratedSvmLearner):
    """The classifier of format 1: class weights act in the machine and in a calibration without offsets."""

    def _calibration(self, rows: np.ndarray, margins: np.ndarray) -> Calibration:
        return Calibration.fit_slope(margins, self.svm.labels[rows], self.weights[rows])
