"""What a column of texts holds: numbers, dates or categories, with some cells missing."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from spinkernel.files.dates import looks_like_date, read_dates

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
