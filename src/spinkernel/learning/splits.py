"""Which rows are set aside for the test. Light enough to use while planning."""

import numpy as np

from spinkernel.errors import InputError

MIN_TEST_UNITS = 2
"""Rows or groups. One would give a score without an interval."""
_GROUP_DRAWS = 200


def training_mask(
    targets: np.ndarray, task: str, test_fraction: float, seed: int, groups: np.ndarray | None = None
) -> np.ndarray:
    """True for a training row and false for a test row, at random.

    Each class gives its share of test rows, and at least one however rare it is. With `groups`, whole groups
    are set aside, such that every class is trained on and as many as possible are tested.
    """
    training = np.ones(len(targets), dtype=bool)
    if groups is not None:
        training[_test_groups(targets, task, test_fraction, seed, groups)] = False
        return training
    order = np.random.default_rng(seed).permutation(len(targets))
    if task == "regression":
        strata, fewest = [order], MIN_TEST_UNITS
    else:
        strata, fewest = [order[targets[order] == label] for label in np.unique(targets)], 1
    for stratum in strata:
        training[stratum[: max(fewest, int(test_fraction * len(stratum)))]] = False
    return training


def _test_groups(
    targets: np.ndarray, task: str, test_fraction: float, seed: int, groups: np.ndarray
) -> np.ndarray:
    names, generator = np.unique(groups), np.random.default_rng(seed)
    tested = max(MIN_TEST_UNITS, round(test_fraction * len(names)))
    draws = (np.isin(groups, generator.permutation(names)[:tested]) for _ in range(_GROUP_DRAWS))
    if task == "regression":
        return next(draws)
    classes, labels = np.unique(targets, return_inverse=True)
    usable = [test for test in draws if len(np.unique(labels[~test])) == len(classes)]
    if not usable:
        raise InputError(f"no {tested} groups can be set aside for the test without losing a whole class")
    return max(usable, key=lambda test: len(np.unique(labels[test])))
