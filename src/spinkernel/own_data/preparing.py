"""Set the test rows aside, and scale the features without looking at them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from spinkernel.errors import InputError
from spinkernel.learning.scaling import AngleScaler
from spinkernel.own_data.prepared_rows import Rows
from spinkernel.own_data.user_tables import read_data


def prepare_rows(settings: Mapping[str, Any]) -> Rows:
    """`settings` is the config's `own_data` section."""
    data = read_data(settings)
    table, target = data.table, settings["target"]
    training = training_mask(data.targets, settings["task"], settings["test_fraction"], settings["seed"])
    if not np.ptp(data.targets[training]):
        raise InputError(f"{table.path}: column {target} has one value in all the training rows")
    scaler = AngleScaler(settings["span_deg"], data.ranges)
    angles = scaler.fit_transform(data.values[training])
    if not np.ptp(angles, axis=0).any():
        raise InputError(
            f"{table.path}: all the training rows give the same angles; "
            "their features are constant, or far outside own_data.ranges"
        )
    return Rows(
        file=table.path,
        target=table.names[table.position(target)],
        features=data.features,
        classes=data.classes,
        ranges=scaler.ranges_.tolist(),
        span_deg=settings["span_deg"],
        limit_deg=scaler.limit_deg,
        lines=np.array(table.lines),
        values=data.values,
        targets=data.targets,
        training=training,
        training_angles=angles,
    )


def scaler_of(rows: Rows) -> AngleScaler:
    """The scaler that made the training angles."""
    return AngleScaler(rows.span_deg).fit(np.transpose(rows.ranges))


def training_mask(targets: np.ndarray, task: str, test_fraction: float, seed: int) -> np.ndarray:
    """A random split. Each class gives its share of test rows, and at least one however rare it is."""
    order = np.random.default_rng(seed).permutation(len(targets))
    if task == "regression":
        groups, fewest = [order], 2
    else:
        groups, fewest = [order[targets[order] == label] for label in np.unique(targets)], 1
    training = np.ones(len(targets), dtype=bool)
    for group in groups:
        training[group[: max(fewest, int(test_fraction * len(group)))]] = False
    return training
