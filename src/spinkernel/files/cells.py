"""What a column of texts holds: numbers, dates or categories, with some cells missing."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

_DATE = re.compile(
    r"(?P<day>\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}-\d\d|\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(\d{4}|\d\d)"
    r"|\d\d?\.?[ -][A-Za-z]{3,9}\.?,?[ -](\d{4}|\d\d)|[A-Za-z]{3,9}\.? \d\d?,? \d{4})"
    r"([T ,]+(?P<time>\d\d?:\d\d.*))?"
)
_PLAIN_FORMATS = ("%Y %m %d", "%Y %m", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")
_TIME_FORMATS = ("%H:%M:%S", "%H:%M", "%H:%M:%S%z", "%H:%M%z", "%I:%M%p", "%I:%M:%S%p")


def looks_like_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def read_dates(texts: Sequence[str]) -> tuple[dict[str, datetime], dict[str, str]]:
    """The date of each text, in UTC if it names a zone, and what is wrong with those that have none."""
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
    return dates, faults


def _read(text: str, formats: Sequence[str]) -> datetime | None:
    if not (parts := _DATE.fullmatch(text)):
        return None
    day = _parsed(re.sub(r"\W+", " ", parts["day"]), formats)
    if day is None or parts["time"] is None:
        return day
    if not (time := _parsed(re.sub(r"\.\d+|\s|UTC", "", parts["time"]), _TIME_FORMATS)):
        return None
    return datetime.combine(day, time.time(), time.tzinfo or UTC).astimezone(UTC).replace(tzinfo=None)


def _parsed(text: str, formats: Sequence[str]) -> datetime | None:
    for each in formats:
        with suppress(ValueError):
            return datetime.strptime(text, each)
    return None


# As pandas, R, Excel and the UCI repository write them.
_MISSING = {"", "na", "n/a", "#n/a", "#nv", "<na>", "nan", "nat", "null", "?"}
_TRUTH_VALUES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "wahr": 1.0, "falsch": 0.0}
# Digits with any separators, bound, currency or percent sign: meant as a number, whether or not it is read.
_MEANT_AS_NUMBER = re.compile(r"[\s(<>≤≥~+−$€£¥'-]*[.,]?\d[\d.,'’\s]*([eE][+−-]?\d+)?[\s%$€£¥)−-]*")
_WITH_UNIT = re.compile(r"[+−-]?[\d.,]+\s*[^\d\s]{1,5}")
# Fewer values with a unit, such as 5 mg and 10 mg, may well be categories.
_MOST_LEVELS_WITH_UNIT = 10


class Kind(StrEnum):
    NUMBER = "number"
    """Floats, NaN where missing. True and False are 1 and 0."""
    DATE = "date"
    """`datetime64[s]`, NaT where missing."""
    CATEGORY = "category"
    """Texts, empty where missing."""


class Cells(NamedTuple):
    values: np.ndarray
    faults: dict[str, str]
    """For each text that cannot be read, the rest of a sentence that says why."""


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def kind_of_texts(texts: Sequence[str]) -> Kind:
    """What most of the cells hold, so that one slip among numbers is a fault and makes no categories."""
    counts = Counter(text for text in texts if not is_missing(text))

    def mostly(matches: Callable[[str], object]) -> bool:
        return 2 * sum(count for text, count in counts.items() if matches(text)) > counts.total()

    if mostly(looks_like_date):
        return Kind.DATE
    has_units = len(counts) > _MOST_LEVELS_WITH_UNIT and mostly(_WITH_UNIT.fullmatch)
    is_numeric = _are_truth_values(list(counts)) or mostly(_MEANT_AS_NUMBER.fullmatch) or has_units
    return Kind.NUMBER if is_numeric else Kind.CATEGORY


def kind_of_values(values: np.ndarray) -> Kind:
    return {"f": Kind.NUMBER, "M": Kind.DATE, "U": Kind.CATEGORY}[values.dtype.kind]


def missing_in(values: np.ndarray) -> np.ndarray:
    return values == "" if kind_of_values(values) is Kind.CATEGORY else np.isnan(values)


def read_cells(texts: Sequence[str], kind: Kind, number: Callable[[str], float]) -> Cells:
    """`number` reads one number, or raises a `ValueError` that says what is wrong with it."""
    present = [text for text in dict.fromkeys(texts) if not is_missing(text)]
    if kind is Kind.DATE:
        dates, faults = read_dates(present)
        return Cells(np.array([dates.get(text) for text in texts], "datetime64[s]"), faults)
    numbers, faults = {}, {}
    for text in present:
        try:
            numbers[text] = number(text)
        except ValueError as error:
            faults[text] = str(error)
    if kind is Kind.CATEGORY:
        # 1, 1.0 and 1,0 are one category, and so are the two ways to encode an é.
        names = {text: _shortest(text, numbers.get(text)) for text in present}
        return Cells(np.array([names.get(text, "") for text in texts], str), {})
    if _are_truth_values(present):
        numbers, faults = {text: _TRUTH_VALUES[text.casefold()] for text in present}, {}
    return Cells(np.array([numbers.get(text, math.nan) for text in texts], float), faults)


def _are_truth_values(texts: Sequence[str]) -> bool:
    return all(text.casefold() in _TRUTH_VALUES for text in texts)


def _shortest(text: str, number: float | None) -> str:
    # Floats cannot tell longer serial numbers apart.
    if number is None or abs(number) >= 2**53:
        return normalize("NFC", text)
    return np.format_float_positional(number, trim="-")
