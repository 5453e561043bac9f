"""How many columns of numbers a table's features become. Light enough to use while planning."""

import numpy as np

from spinkernel.files.cells import Kind, kind_of_values

Features = dict[str, np.ndarray]
"""Each feature's values by its name, in the type of its `Kind`."""

MOST_LEVELS = 50
"""Of one category column, since each costs a stage of evolution. The rarest beyond that share a column."""
_DAYS_PER_CYCLE = {"year": 365.2425, "day": 1.0}


def select_rows(features: Features, rows: np.ndarray) -> Features:
    return {name: values[rows] for name, values in features.items()}


def column_count(training: np.ndarray) -> int:
    """For a feature with these training values."""
    kind = kind_of_values(training)
    if kind is Kind.CATEGORY:
        return min(len(np.unique(training)), MOST_LEVELS)
    return 1 + 2 * len(cycles_covered(training)) if kind is Kind.DATE else 1


def cycles_covered(dates: np.ndarray) -> list[str]:
    """Those of the year and the day that these dates go round at least once."""
    known = dates[~np.isnan(dates)]
    if not len(known):
        return []
    # Dates that are all in January, or all at midnight, have no place in that cycle.
    places = {
        "year": known.astype("datetime64[M]").astype(int) % 12,
        "day": known - known.astype("datetime64[D]"),
    }
    extent = np.ptp(_days(known))
    return [cycle for cycle, days in _DAYS_PER_CYCLE.items() if extent >= days and np.ptp(places[cycle])]


def date_columns(dates: np.ndarray, cycles: list[str]) -> np.ndarray:
    """The number of days, and the cosine and sine of the place in each cycle."""
    days = _days(dates)[:, None]
    turns = 2 * np.pi * days / [_DAYS_PER_CYCLE[cycle] for cycle in cycles]
    return np.hstack([days, np.cos(turns), np.sin(turns)])


def _days(dates: np.ndarray) -> np.ndarray:
    return (dates - np.datetime64(0, "s")) / np.timedelta64(1, "D")
