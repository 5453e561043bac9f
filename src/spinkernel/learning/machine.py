"""scikit-learn's support vector machine on a Gram matrix, with a bound on its iterations."""

import warnings
from collections.abc import Mapping

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

MAX_ITERATIONS = 1_000_000
"""With a large penalty and classes that overlap, the solver would otherwise run for minutes."""


def fit_machine(
    gram: np.ndarray,
    labels: np.ndarray,
    penalty: float,
    max_iterations: int = MAX_ITERATIONS,
    class_weights: Mapping[int, float] | None = None,
) -> SVC:
    """The fitted machine, with C = `penalty`. Its `fit_status_` is 1 if the iterations ran out.

    LIBSVM rounds the kernel to single precision. Where all entries lie near one value, subtract it first:
    that changes no model, and keeps the digits that matter.
    """
    machine = SVC(
        kernel="precomputed",
        C=penalty,
        max_iter=max_iterations,
        class_weight=class_weights,
        decision_function_shape="ovo",
    )
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        # The checks take longer than a small fit does.
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        return machine.fit(gram, labels)
