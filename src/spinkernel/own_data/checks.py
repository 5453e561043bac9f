"""Checks of the columns of the user's table. Each yields messages, so that all are reported together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from spinkernel.files.cells import Kind, kind_of_values, missing_in
from spinkernel.files.table import Table
from spinkernel.learning.encoding import MAX_LEVELS

MAX_CLASSES = 50
# One to test on, and two so that every fold trains on one.
MIN_CLASS_ROWS = 3
# Two to test on, and two so that one can be left out in tuning.
MIN_GROUPS = 4

_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", "summe", "gesamt", "mittelwert"}
_NAME_OF_AN_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|serial)|index|row|n[or]\.?|#|unnamed: \d+)|.*[a-z](ID|Id)"
)
# A few repeated or misplaced entries do not make a serial number a measurement.
_NEARLY_ALL = 0.9
# Of the gaps between neighbouring values, where those are nearly all distinct. Counting with some rows
# removed stays above this share, and whole-numbered measurements stay far below it.
_EVEN_GAPS = 0.6
# A number that runs through the file, and stands on no more rows than this on average, is a serial one too.
_ROWS_PER_NUMBER = 4
_MIN_SERIAL_NUMBERS = 15
# Two dates to test on, and three to tune on.
_MIN_DATES = 5
_ORDERED_SHARE = 0.75


def at_rows(table: Table, rows: np.ndarray, cause: str) -> str:
    """Return a message that names the file, the cause, and the lines of the rows with these indices."""
    return f"{table.path}, line {table.lines[rows[0]]}: {cause}{table.further_lines(rows.tolist())}"


def summary_row_problems(table: Table) -> Iterator[str]:
    """Yield a message if the last row holds totals or means, which would be learnt from as a sample."""
    for position in range(len(table.names)):
        *others, last = table.texts(position)
        if last.casefold().rstrip(":") in _SUMMARIES and last not in others:
            yield f"{table.path}, line {table.lines[-1]}: {last!r} marks a summary; delete that row"


def unlisted_feature_problems(table: Table, name: str, values: np.ndarray) -> Iterator[str]:
    """Yield a message if a column that the config does not list looks like a serial number or free text."""
    present, kind = values[~missing_in(values)], kind_of_values(values)
    advice = "list it in own_data.ignore, or if it is a true feature, name all of those in own_data.features"
    if kind is Kind.NUMBER and _is_serial(name, present):
        cause = "looks like a serial number, which gives the target away if the rows were ever sorted"
        yield f"{table.path}: column {name} {cause}; {advice}"
    elif kind is Kind.CATEGORY and (levels := len(np.unique(present))) > min(MAX_LEVELS, len(values) / 2):
        cause = f"holds {levels:,} different texts, such as {str(present[0])!r}, as names or remarks do"
        yield f"{table.path}: column {name} {cause}; {advice}"


def letter_case_problems(table: Table, name: str, labels: np.ndarray) -> Iterator[str]:
    """Yield a message for labels that differ only in letter case, since they may or may not be one."""
    spellings = defaultdict(list)
    for label, _ in Counter(labels.tolist()).most_common():
        spellings[label.casefold()].append(label)
    for usual, *others in spellings.values():
        for other in others:
            cause = f"{other!r} and {usual!r} in column {name} differ only in letter case; use one"
            cause += ", or list the column in own_data.categories to keep both"
            yield at_rows(table, np.flatnonzero(labels == other), cause)


def class_problems(table: Table, name: str, labels: np.ndarray, case_counts: bool) -> Iterator[str]:
    """Yield messages if there are too few or too many classes, or a class is misspelt or too small."""
    classes, counts = np.unique(labels[labels != ""], return_counts=True)
    if not 2 <= len(classes) <= MAX_CLASSES:
        yield (
            f"{table.path}: column {name} holds {len(classes)} distinct value(s), but classification takes "
            f"2 to {MAX_CLASSES} classes; for a quantity, set own_data.task to regression"
        )
    elif not case_counts and (misspelt := list(letter_case_problems(table, name, labels))):
        yield from misspelt
    else:
        for label, count in zip(classes.tolist(), counts, strict=True):
            if count < MIN_CLASS_ROWS:
                cause = f"the class {label!r} has {count} row(s); each needs {MIN_CLASS_ROWS}"
                yield at_rows(table, np.flatnonzero(labels == label), cause)


def group_problems(
    table: Table, name: str, groups: np.ndarray, used: np.ndarray, case_counts: bool
) -> Iterator[str]:
    """Yield messages if one of the `used` rows has no group, or groups are too few or misspelt."""
    if len(without := np.flatnonzero(used & (groups == ""))):
        yield at_rows(table, without, f"the group in column {name} is missing")
    if (count := len(np.unique(groups[used]))) < MIN_GROUPS:
        yield f"{table.path}: column {name} holds {count} group(s); tuning and testing need {MIN_GROUPS}"
    if not case_counts:
        yield from letter_case_problems(table, name, groups)


def run_in_order(dates: np.ndarray) -> bool:
    """Return whether the dates mostly rise, or mostly fall, from one row to the next.

    That holds for one time series, and for several below one another. In shuffled rows, half the steps rise.
    """
    if len(np.unique(dates)) < _MIN_DATES:
        return False
    rises, falls = np.sum(dates[1:] > dates[:-1]), np.sum(dates[1:] < dates[:-1])
    return bool(max(rises, falls) >= _ORDERED_SHARE * (rises + falls))


def _is_serial(name: str, numbers: np.ndarray) -> bool:
    """Return whether a column holds whole numbers that count the rows, in this order or an earlier one."""
    distinct = np.unique(numbers)
    if len(distinct) < _MIN_SERIAL_NUMBERS or np.any(distinct % 1):
        return False
    steps = np.diff(numbers)
    is_ordered = max(np.mean(steps >= 0), np.mean(steps <= 0)) >= _NEARLY_ALL
    gaps = np.diff(distinct)
    is_even = np.unique(gaps, return_counts=True)[1].max() >= _EVEN_GAPS * len(gaps)
    if len(distinct) >= _NEARLY_ALL * len(numbers) and (is_ordered or is_even):
        return True
    counts_again = is_ordered and is_even and _ROWS_PER_NUMBER * len(distinct) >= len(numbers)
    return counts_again or _NAME_OF_AN_IDENTIFIER.fullmatch(name) is not None
