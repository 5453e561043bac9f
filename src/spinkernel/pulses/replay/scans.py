"""What a console plays, whatever its dialect."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

UNITS = {"n": 1e-9, "u": 1e-6, "m": 1e-3, "s": 1.0, "": 1.0}


class Segment(NamedTuple):
    seconds: float
    phase_deg: float | None = None
    """None while the RF is off."""


@dataclass(frozen=True, eq=False)
class Train:
    """Segments in a row. A reader hands out one object for each, so that identity is a quick key."""

    segments: tuple[Segment, ...]


class Scan(NamedTuple):
    """All that is played from the last acquisition to the end of the read pulse."""

    trains: tuple[Train, ...]
    receiver_deg: float


def evaluate(product: str, variables: Mapping[str, float]) -> float:
    """A variable, a number with or without a unit of time, or a product of those."""
    return math.prod(_factor(factor.strip(), variables) for factor in product.split("*"))


def _factor(text: str, variables: Mapping[str, float]) -> float:
    if text in variables:
        return variables[text]
    if number := re.fullmatch(r"(-?\d+\.?\d*)([nums]?)", text):
        return float(number[1]) * UNITS[number[2]]
    raise ValueError(f"{text!r} is neither a number nor a declared name")
