"""Which rows are set aside for the test, which are copies of others, and which are used for tuning.

Planning imports this module, so it needs only NumPy, and cannot use scikit-learn's splitters.
"""

from collections.abc import Iterable

import numpy as np

from spinkernel.errors import InputError

Fold = tuple[np.ndarray, np.ndarray]
"""The indices of the rows that are kept for fitting, and of those that are left out."""

MIN_TEST_UNITS = 2
"""The fewest rows, groups or dates to test on. One would give a score without an interval."""
MAX_TUNING_ROWS = 1000
"""The cost of cross-validation grows with the cube of the rows, so a larger table is tuned on a sample."""
_GROUP_DRAWS = 200
# Identical rows are coincidences if shuffled columns repeat at least this share as many rows.
_CHANCE_SHARE = 0.75


def training_mask(
    targets: np.ndarray, task: str, test_fraction: float, seed: int, groups: np.ndarray | None = None
) -> np.ndarray:
    """Split the rows at random, and return true for each training row and false for each test row.

    For classification the split is stratified, and even a rare class gives one test row if it has two. With
    `groups`, whole groups are set aside, such that every class is trained on and as many as possible are
    tested.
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
        tested = max(fewest, int(test_fraction * len(stratum)))
        training[stratum[: min(tested, len(stratum) - 1)]] = False
    return training


def chronological_mask(times: np.ndarray, test_fraction: float) -> np.ndarray:
    """Return true for each training row, and false for the latest rows. Rows of one time stay together.

    At least three different times are trained on, so that tuning can look ahead too.
    """
    distinct = np.unique(times)
    first_tested = np.sort(times)[len(times) - max(1, int(test_fraction * len(times)))]
    return times < max(min(first_tested, distinct[-MIN_TEST_UNITS]), distinct[3])


def _test_groups(
    targets: np.ndarray, task: str, test_fraction: float, seed: int, groups: np.ndarray
) -> np.ndarray:
    """Return a mask of the test rows: of many random draws of groups, the one that tests most classes."""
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


def rows_by_group(groups: np.ndarray) -> list[np.ndarray]:
    """Return the indices of each group's rows."""
    return [np.flatnonzero(groups == group) for group in np.unique(groups)]


def distinct_rows(
    columns: Iterable[np.ndarray], within: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Find the rows that are copies of each other, since a model tested on a copy has seen the answer.

    Where all columns take only a few values, different samples give identical rows too. Those are not copies,
    and keeping them together would test only on combinations that were never trained on. So identical rows
    count as copies only if they are clearly more frequent than in the table with each column shuffled.

    Args:
        columns: the features and the target. Missing values equal each other.
        within: each row's group or time, if it has one. Copies must share it.

    Returns:
        The index of the first of each set of copies, in the sorted order of their values, which does not
        depend on the table's order. And for every row, the position of its set in that array.
    """
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in columns])
    shuffled = np.random.default_rng(0).permuted(np.sort(codes, axis=0), axis=0)
    repeats, chance_repeats = (len(each) - len(np.unique(each, axis=0)) for each in (codes, shuffled))
    if within is not None:
        codes = np.c_[codes, np.unique(within, return_inverse=True)[1]]
    if chance_repeats >= _CHANCE_SHARE * repeats:
        codes = np.c_[codes, np.arange(len(codes))]
    _, first, sets = np.unique(codes, axis=0, return_index=True, return_inverse=True)
    return first, sets


def tuning_sample(targets: np.ndarray, task: str) -> np.ndarray:
    """Return the rising indices of the rows to tune on: all, or a fixed random sample of `MAX_TUNING_ROWS`.

    The classes take turns in giving a row, so a rare class keeps all of its rows.
    """
    order = np.random.default_rng(0).permutation(len(targets))
    if task == "classification":
        rank_in_class = np.empty(len(order), int)
        for rows in rows_by_group(targets[order]):
            rank_in_class[rows] = np.arange(len(rows))
        order = order[np.argsort(rank_in_class, kind="stable")]
    return np.sort(order[:MAX_TUNING_ROWS])
