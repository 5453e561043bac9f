"""Dates as tables spell them. Whether the day or the month comes first is decided by a whole column."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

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
