"""FIDs in memory, and the decoding that the readers of all vendors share."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spinkernel.errors import InputError


@dataclass(frozen=True, eq=False)
class Fids:
    data: np.ndarray
    """Complex, (rows, points), as stored: no padding, no unacquired rows, nothing scaled or shifted."""
    dwell_s: float
    frequency_mhz: float
    scans: int
    """How many scans were summed into each row."""
    group_delay: float = 0.0
    """The digital filter's delay in points, with its fraction."""
    virtual: bool = False
    """The virtual spectrometer made them."""
    full_scale: float | None = None
    """The largest real or imaginary part that a file of integers can hold."""


def parameter_text(path: Path) -> str:
    """Comments come in any encoding, and all that we need is ASCII."""
    return path.read_text(encoding="latin-1")


@dataclass(frozen=True)
class Parameters:
    path: Path
    values: dict[str, str]

    def number(self, name: str, default: float | None = None) -> float:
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
        if (value := self.number(name)) <= 0:
            raise self.impossible(name)
        return value

    def count(self, name: str, least: int = 1) -> int:
        if (value := self.number(name)) < least or not value.is_integer():
            raise self.impossible(name)
        return int(value)

    def impossible(self, name: str) -> InputError:
        return InputError(f"{self.path.name} is damaged: {name} cannot be {self.values[name][:40]!r}")


def truncated(path: Path, expected: str) -> InputError:
    return InputError(f"{path.name} is truncated or damaged: it has {path.stat().st_size} bytes, {expected}")


def as_complex(interleaved: np.ndarray) -> np.ndarray:
    """Real and imaginary parts alternate along the last axis. One pass, whatever their type."""
    return interleaved.astype(float, order="C").view(complex)


def full_scale(dtype: np.dtype) -> float | None:
    return float(np.iinfo(dtype).max) if dtype.kind == "i" else None


def acquired_rows(rows: np.ndarray) -> int:
    """A run that was stopped leaves zeros where its later rows would have been."""
    count = len(rows)
    while count and not rows[count - 1].any():
        count -= 1
    return count
