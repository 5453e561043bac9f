"""Real datasets that scikit-learn ships, as angles."""

import numpy as np
from sklearn import datasets

from spinkernel.learning.scaling import AngleScaler
from spinkernel.paper.datasets import Points


def real_dataset(name: str) -> tuple[str, Points]:
    """Its task and its rows.

    The scale comes from the features of all rows, never from a target, so that one Gram matrix serves every
    split. Both kernels get the same angles.
    """
    values, targets = getattr(datasets, f"load_{name}")(return_X_y=True)
    task = "classification" if np.issubdtype(targets.dtype, np.integer) else "regression"
    return task, Points(AngleScaler().fit_transform(values), targets)
