"""FIDs in memory, and the checks that the readers of all vendors share."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spinkernel.errors import InputError


@dataclass(frozen=True, eq=False)
class Fids:
    """The free induction decays of one data set, with their acquisition parameters."""

    data: np.ndarray
    """Complex, (rows, points), as stored: no padding, no unacquired rows, nothing scaled or shifted."""
    dwell_s: float
    """The time between complex points."""
    frequency_mhz: float
    """The observed frequency."""
    scans: int
    """How many scans were summed into each row."""
    group_delay: float = 0.0
    """The digital filter's delay in points, with its fraction."""
    virtual: bool = False
    """Whether the virtual spectrometer made them."""
    full_scale: float | None = None
    """The largest real or imaginary part that a file of integers can hold."""


def parameter_text(path: Path) -> str:
    """Read a parameter file as Latin-1: its comments come in any encoding, and its values are ASCII."""
    return path.read_text(encoding="latin-1")


@dataclass(frozen=True)
class Parameters:
    """The values of a parameter file, as text. The methods convert them, or raise `InputError`."""

    path: Path
    values: dict[str, str]

    def number(self, name: str, default: float | None = None) -> float:
        """Return a finite number. A missing parameter is an error unless there is a `default`."""
        if name not in self.values:
            if default is None:
                raise InputError(f"{self.path.name} is truncated or damaged: it lacks {name}")
            return default
        try:
            value = float(self.values[name])
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.impossible(name)
        return value

    def positive(self, name: str) -> float:
        """Return a number above zero."""
        if (value := self.number(name)) <= 0:
            raise self.impossible(name)
        return value

    def count(self, name: str, least: int = 1) -> int:
        """Return a whole number that is not below `least`."""
        if (value := self.number(name)) < least or not value.is_integer():
            raise self.impossible(name)
        return int(value)

    def impossible(self, name: str) -> InputError:
        """Make the error for a parameter whose value cannot be right."""
        return InputError(f"{self.path.name} is damaged: {name} cannot be {self.values[name][:40]!r}")


def truncated(path: Path, expected: str) -> InputError:
    """Make the error for a data file of the wrong size. `expected` ends the sentence."""
    return InputError(f"{path.name} is truncated or damaged: it has {path.stat().st_size} bytes, {expected}")


def full_scale(dtype: np.dtype) -> float | None:
    """Return the largest value of an integer type, or None for floating point."""
    return float(np.iinfo(dtype).max) if dtype.kind == "i" else None


def acquired_rows(rows: np.ndarray) -> int:
    """Count the rows before the trailing rows of zeros, which a stopped run leaves."""
    count = len(rows)
    while count and not rows[count - 1].any():
        count -= 1
    return count
