"""Reading a column of texts as numbers, dates or categories, of which some may be missing.

Planning reads tables, so this module does without pandas.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from enum import StrEnum
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from spinkernel.files.table import is_number

_DATE = re.compile(
    r"(?P<day>\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}-\d\d|\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(\d{4}|\d\d)"
    r"|\d\d?\.?[ -][A-Za-z]{3,9}\.?,?[ -](\d{4}|\d\d)|[A-Za-z]{3,9}\.? \d\d?,? \d{4})"
    r"([T ,]+(?P<time>\d\d?:\d\d.*))?"
)
# Four digits before any time of day.
_FULL_YEAR = re.compile(r"[^:]*\d{4}")
_PLAIN_FORMATS = ("%Y %m %d", "%Y %m", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")
_TIME_FORMATS = ("%H:%M:%S", "%H:%M", "%H:%M:%S%z", "%H:%M%z", "%I:%M%p", "%I:%M:%S%p")


def looks_like_date(text: str) -> bool:
    """Return whether a text has the form of a date, even of an impossible one such as 2024-13-45."""
    return _DATE.fullmatch(text) is not None


def read_dates(
    texts: Sequence[str], other_years: Iterable[int] = ()
) -> tuple[dict[str, datetime], dict[str, str]]:
    """Parse one column's dates. The column as a whole decides whether the day or the month comes first.

    Args:
        texts: the distinct cells that are not missing.
        other_years: the years of the same column in another file, which two-digit years must agree with.

    Returns:
        The date of each text, in UTC if it names a zone; and why each text is wrong or ambiguous, if it is.
    """
    dates = {text: date for text in texts if (date := _read(text, _PLAIN_FORMATS))}
    rest = [text for text in texts if text not in dates]
    day_first = {text: date for text in rest if (date := _read(text, _DAY_FIRST))}
    # No country puts the month first in a date with dots.
    month_first = {text: date for text in rest if "." not in text[:3] and (date := _read(text, _MONTH_FIRST))}
    dates |= day_first if len(day_first) >= len(month_first) else month_first
    faults = {text: "is not a date like 2024-12-31" for text in rest if text not in dates}
    if len(day_first) == len(month_first):
        unclear = (text for text, date in day_first.items() if month_first.get(text, date) != date)
        faults |= dict.fromkeys(unclear, "may have the day or the month first; write dates like 2024-12-31")
    if _century_is_ambiguous({date.year for date in dates.values()}.union(other_years)):
        short = (text for text in dates if not _FULL_YEAR.match(text))
        faults |= dict.fromkeys(short, "may be in either century; write dates like 1968-12-31")
    return dates, faults


def _century_is_ambiguous(years: set[int]) -> bool:
    """Return whether the years would lie closer together if the later ones were a century earlier.

    Python reads the year 68 as 2068 and 69 as 1969. That is right for 95 to 05, but not for 60 to 75.
    """
    ordered = sorted(years)
    return len(ordered) > 1 and np.diff(ordered).max() >= 100 - (ordered[-1] - ordered[0])


def _read(text: str, formats: Sequence[str]) -> datetime | None:
    """Parse a date in the first of these formats that fits, with its time of day if it has one."""
    if not (parts := _DATE.fullmatch(text)):
        return None
    day = _parsed(re.sub(r"\W+", " ", parts["day"]), formats)
    if day is None or parts["time"] is None:
        return day
    if not (time := _parsed(re.sub(r"\.\d+|\s|UTC", "", parts["time"]), _TIME_FORMATS)):
        return None
    return datetime.combine(day, time.time(), time.tzinfo or UTC).astimezone(UTC).replace(tzinfo=None)


def _parsed(text: str, formats: Sequence[str]) -> datetime | None:
    """Parse a text in the first of these `strptime` formats that fits, or return None."""
    for each in formats:
        with suppress(ValueError):
            return datetime.strptime(text, each)
    return None


MISSING_MARKS = frozenset(
    {"", "NA", "N/A", "n/a", "#N/A", "#NV", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "?"}
)
"""The marks for a missing value in pandas, R, Excel, SQL and UCI. Case counts in labels: Na is sodium."""
_CASELESS_MISSING_MARKS = {mark.casefold() for mark in MISSING_MARKS}
_TRUTH_VALUES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "wahr": 1.0, "falsch": 0.0}
# Digits with any separators, bound, currency or percent sign: meant as a number, whether or not it is read.
_MEANT_AS_NUMBER = re.compile(r"[\s(<>≤≥~+−$€£¥'-]*[.,]?\d[\d.,'’\s]*([eE][+−-]?\d+)?[\s%$€£¥)−-]*")
_WITH_UNIT = re.compile(r"[+−-]?[\d.,]+\s*[^\d\s]{1,5}")
# Fewer values with a unit, such as 5 mg and 10 mg, may well be categories.
_MAX_LEVELS_WITH_UNIT = 10


class Kind(StrEnum):
    """What a column holds, and the NumPy type of its values."""

    NUMBER = "number"
    """Floats, NaN where missing. True and False are 1 and 0."""
    DATE = "date"
    """`datetime64[s]`, NaT where missing."""
    CATEGORY = "category"
    """Texts, empty where missing."""


class Cells(NamedTuple):
    """A column's values, and the cells that could not be read."""

    values: np.ndarray
    faults: dict[str, str]
    """For each text that cannot be read, the rest of a sentence that says why."""


def is_missing(text: str) -> bool:
    """Return whether a cell among numbers or dates marks a missing value, in any letter case."""
    return text.casefold() in _CASELESS_MISSING_MARKS


def kind_of_texts(texts: Sequence[str]) -> Kind:
    """Return the kind of most of the cells. So one word among numbers is an error, not a category."""
    counts = Counter(text for text in texts if not is_missing(text))

    def mostly(matches: Callable[[str], object]) -> bool:
        """Return whether more than half of the cells that are not missing match."""
        return 2 * sum(count for text, count in counts.items() if matches(text)) > counts.total()

    if mostly(looks_like_date):
        return Kind.DATE
    has_units = len(counts) > _MAX_LEVELS_WITH_UNIT and mostly(_WITH_UNIT.fullmatch)
    is_numeric = _are_truth_values(list(counts)) or mostly(_MEANT_AS_NUMBER.fullmatch) or has_units
    return Kind.NUMBER if is_numeric else Kind.CATEGORY


def kind_of_values(values: np.ndarray) -> Kind:
    """Return the kind of a column that has been read, from its array's type."""
    return {"f": Kind.NUMBER, "M": Kind.DATE, "U": Kind.CATEGORY}[values.dtype.kind]


def missing_in(values: np.ndarray) -> np.ndarray:
    """Return a mask of a column's missing values."""
    return values == "" if kind_of_values(values) is Kind.CATEGORY else np.isnan(values)


def read_labels(texts: Sequence[str], missing_marks: Collection[str] = MISSING_MARKS) -> np.ndarray:
    """Return a column of categories as they were typed, so 007 is not 7. Missing cells become empty."""
    # The two ways to encode an é are one letter.
    return np.array(["" if text in missing_marks else normalize("NFC", text) for text in texts], str)


def match_labels(labels: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Spell the labels of new rows as the `known` labels of the training rows do.

    Spreadsheets and pandas rewrite 007 as 7 or 7.0. So an unknown label is replaced if exactly one known
    label is the same number. A mark such as NA is a missing value, unless it is a known label.
    """
    levels, by_number = set(known.tolist()), defaultdict(list)
    for level in levels:
        by_number[label_number(level)].append(level)

    def matched(label: str) -> str:
        """Return a label's known spelling, "" for a missing value, or else the label itself."""
        if label in levels:
            return label
        if (number := label_number(label)) is not None and len(by_number[number]) == 1:
            return by_number[number][0]
        return "" if label in MISSING_MARKS or (is_missing(label) and "" in levels) else label

    distinct, indices = np.unique(labels, return_inverse=True)
    return np.array(list(map(matched, distinct.tolist())), str)[indices]


def label_number(label: str) -> Decimal | None:
    """Return the exact number that a label spells, or None if it is not a number."""
    with suppress(InvalidOperation):
        return Decimal(label.replace(",", ".").replace("−", "-")) if is_number(label) else None
    return None


def read_cells(
    texts: Sequence[str], kind: Kind, number: Callable[[str], float], like: np.ndarray | None = None
) -> Cells:
    """Read a column of texts as values of this kind.

    Args:
        texts: the cells, without surrounding spaces.
        kind: what they hold.
        number: reads one number, or raises a `ValueError` that says what is wrong with it.
        like: for new rows, the values of this column in the training rows. They decide how labels are spelt,
            and whether a two-digit year is ambiguous.
    """
    if kind is Kind.CATEGORY:
        return Cells(read_labels(texts) if like is None else match_labels(read_labels(texts, ()), like), {})
    present = [text for text in dict.fromkeys(texts) if not is_missing(text)]
    if kind is Kind.DATE:
        years = [] if like is None else np.unique(like[~np.isnat(like)].astype("datetime64[Y]")).tolist()
        dates, faults = read_dates(present, [each.year for each in years])
        return Cells(np.array([dates.get(text) for text in texts], "datetime64[s]"), faults)
    numbers, faults = {}, {}
    read = (lambda text: _TRUTH_VALUES[text.casefold()]) if _are_truth_values(present) else number
    for text in present:
        try:
            numbers[text] = read(text)
        except ValueError as error:
            faults[text] = str(error)
    return Cells(np.array([numbers.get(text, math.nan) for text in texts], float), faults)


def _are_truth_values(texts: Sequence[str]) -> bool:
    """Return whether every text is a word such as true, false, yes or no."""
    return all(text.casefold() in _TRUTH_VALUES for text in texts)
