"""What a console plays, whatever its dialect."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

UNITS = {"n": 1e-9, "u": 1e-6, "m": 1e-3, "s": 1.0, "": 1.0}


class Segment(NamedTuple):
    seconds: float
    phase_deg: float | None = None
    """None while the RF is off."""


@dataclass(frozen=True, eq=False)
class Shape:
    """Segments in a row. `shape_of` hands out one object for equal ones, so that identity is a quick key."""

    segments: tuple[Segment, ...]

    @cached_property
    def seconds(self) -> float:
        return sum(segment.seconds for segment in self.segments)

    @cached_property
    def pulses(self) -> int:
        return sum(segment.phase_deg is not None for segment in self.segments)


shape_of = lru_cache(4096)(Shape)


class Train(NamedTuple):
    """A shape with all its phases turned by one angle, and played several times in a row."""

    shape: Shape
    turn_deg: float = 0
    times: int = 1


class Scan(NamedTuple):
    """All that is played from the last acquisition to the end of the read pulse."""

    trains: tuple[Train, ...]
    receiver_deg: float


class Timeline:
    """Delays, and pulses whose phases are still names. Each event is a length and a name or None."""

    def __init__(self, events: Iterable[tuple[float, str | None]]) -> None:
        self._events = list(events)
        self._names = list(dict.fromkeys(name for _, name in self._events if name))
        self._train, self._shape = cache(self._new_train), cache(self._new_shape)

    def played(self, phase_deg: Callable[[str], float], times: int = 1) -> Train:
        """The train that results when each name has this phase."""
        return self._train(times, *map(phase_deg, self._names))

    def _new_train(self, times: int, *phases_deg: float) -> Train:
        turn_deg = phases_deg[0] if phases_deg else 0
        return Train(self._shape(*[(phase - turn_deg) % 360 for phase in phases_deg]), turn_deg, times)

    def _new_shape(self, *phases_deg: float) -> Shape:
        by_name: dict[str | None, float] = dict(zip(self._names, phases_deg, strict=True))
        return shape_of(tuple(Segment(seconds, by_name.get(name)) for seconds, name in self._events))


def segments_of(trains: Iterable[Train]) -> Iterator[Segment]:
    """Every pulse and delay in turn, with its own phase."""
    for shape, turn_deg, times in trains:
        for seconds, phase_deg in shape.segments * times:
            yield Segment(seconds, None if phase_deg is None else (phase_deg + turn_deg) % 360)


def evaluate(product: str, variables: Mapping[str, float]) -> float:
    """A variable, a number with or without a unit of time, or a product of those."""
    if product in variables:
        return variables[product]
    return math.prod(_factor(factor.strip(), variables) for factor in product.split("*"))


def _factor(text: str, variables: Mapping[str, float]) -> float:
    if text in variables:
        return variables[text]
    if number := re.fullmatch(r"(-?\d+\.?\d*)([nums]?)", text):
        return float(number[1]) * UNITS[number[2]]
    raise ValueError(f"{text!r} is neither a number nor a declared name")
