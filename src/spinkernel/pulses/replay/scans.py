"""What a console plays, in a form that does not depend on its language.

A `Segment` is one pulse or delay, a `Shape` is a sequence of them, and a `Train` is a shape with a phase
shift and a repeat count. A `Scan` is a sequence of trains. Thousands of rows differ only in their phase
shifts, so they share a few shapes, whose propagators are computed once. For the simulation a scan is divided
into `Burst`s, at the waits in which a solid loses all but its z magnetisation.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

UNITS = {"n": 1e-9, "u": 1e-6, "m": 1e-3, "s": 1.0, "": 1.0}


class Segment(NamedTuple):
    """A pulse of constant phase, or a delay."""

    seconds: float
    phase_deg: float | None = None
    """None while the RF is off."""


@dataclass(frozen=True, eq=False)
class Shape:
    """A sequence of segments. `shape_of` returns one object for equal ones, so identity is a quick key."""

    segments: tuple[Segment, ...]

    @cached_property
    def seconds(self) -> float:
        """The total length."""
        return sum(segment.seconds for segment in self.segments)

    @cached_property
    def pulses(self) -> int:
        """The number of segments in which the RF is on."""
        return sum(segment.phase_deg is not None for segment in self.segments)


shape_of = lru_cache(4096)(Shape)


class Train(NamedTuple):
    """A shape with all its phases shifted by one angle, and played `times` times in a row."""

    shape: Shape
    phase_shift_deg: float = 0
    times: int = 1


class Scan(NamedTuple):
    """All that is played between one acquisition and the next, and the receiver's phase in the latter."""

    trains: tuple[Train, ...]
    receiver_deg: float


class Timeline:
    """A stretch of program without loops, whose phases are still names.

    Each event is a length in seconds, with the name of a pulse's phase, or None for a delay.
    """

    def __init__(self, events: Iterable[tuple[float, str | None]]) -> None:
        self._events = list(events)
        self._names = list(dict.fromkeys(name for _, name in self._events if name))
        self._train, self._shape = cache(self._new_train), cache(self._new_shape)

    def played(self, phase_deg: Callable[[str], float], times: int = 1) -> Train:
        """Return the train that results when `phase_deg` gives each name its phase, in degrees."""
        return self._train(times, *map(phase_deg, self._names))

    def _new_train(self, times: int, *phases_deg: float) -> Train:
        """Make the train for these phases of the names, with the first one as its phase shift."""
        phase_shift_deg = phases_deg[0] if phases_deg else 0
        return Train(
            self._shape(*[(phase - phase_shift_deg) % 360 for phase in phases_deg]), phase_shift_deg, times
        )

    def _new_shape(self, *phases_deg: float) -> Shape:
        """Make the shape in which the names have these phases."""
        by_name: dict[str | None, float] = dict(zip(self._names, phases_deg, strict=True))
        return shape_of(tuple(Segment(seconds, by_name.get(name)) for seconds, name in self._events))


def segments_of(trains: Iterable[Train]) -> Iterator[Segment]:
    """Yield every pulse and delay of the trains in turn, with its absolute phase."""
    for shape, phase_shift_deg, times in trains:
        for seconds, phase_deg in shape.segments * times:
            yield Segment(seconds, None if phase_deg is None else (phase_deg + phase_shift_deg) % 360)


def evaluate(product: str, variables: Mapping[str, float]) -> float:
    """Evaluate a product such as `dw*al` or `1.5u`: variables, and numbers with a unit of time or none.

    Times come out in seconds. Raises `ValueError` for any other expression.
    """
    if product in variables:
        return variables[product]
    return math.prod(_factor(factor.strip(), variables) for factor in product.split("*"))


def _factor(text: str, variables: Mapping[str, float]) -> float:
    """Evaluate one variable or number."""
    if text in variables:
        return variables[text]
    if number := re.fullmatch(r"(-?\d+\.?\d*)([nums]?)", text):
        return float(number[1]) * UNITS[number[2]]
    raise ValueError(f"{text!r} is neither a number nor a declared name")


class Burst(NamedTuple):
    """Closely spaced pulses, between two waits that only z magnetisation survives."""

    wait_s: float
    """The wait before it."""
    trains: tuple[Train, ...]
    pulses: int
    """The number of its pulses."""


def repetitions(scan: Scan, longest_gap_s: float) -> list[list[Burst]]:
    """Divide a scan into the bursts of each dummy scan before it, if any, and last those of its own.

    A delay longer than `longest_gap_s` ends a burst. A burst of one pulse is a read pulse, and ends a scan.
    """
    found: list[list[Burst]] = [[]]
    for burst in _bursts(scan, longest_gap_s):
        found[-1].append(burst)
        if burst.pulses == 1:
            found.append([])
    if found.pop() or not found:
        raise ValueError("a scan does not end in a z-filter and one read pulse")
    return found


def _bursts(scan: Scan, longest_gap_s: float) -> Iterator[Burst]:
    """Group a scan's trains into bursts, which delays longer than `longest_gap_s` separate."""
    wait_s, pulses = 0.0, 0
    trains: list[Train] = []
    for train in _split_at_waits(scan.trains, longest_gap_s):
        seconds = train.shape.seconds * train.times
        if train.shape.pulses or (trains and seconds <= longest_gap_s):
            trains.append(train)
            pulses += train.shape.pulses * train.times
        elif trains:
            yield Burst(wait_s, tuple(trains), pulses)
            wait_s, trains, pulses = seconds, [], 0
        else:
            wait_s += seconds
    if trains:
        yield Burst(wait_s, tuple(trains), pulses)


def _split_at_waits(trains: tuple[Train, ...], longest_gap_s: float) -> Iterator[Train]:
    """Split each train that contains a long delay, so that every such delay is a train of its own."""
    for train in trains:
        if len(sections := _sections(train.shape, longest_gap_s)) == 1:
            yield train
        else:
            for section in sections * train.times:
                yield Train(section, train.phase_shift_deg)


@lru_cache(4096)
def _sections(shape: Shape, longest_gap_s: float) -> list[Shape]:
    """Split a shape into its long delays and the sections between them, after merging adjacent delays."""
    merged: list[Segment] = []
    for silent, run in groupby(shape.segments, lambda segment: segment.phase_deg is None):
        segments = list(run)
        merged += [Segment(sum(segment.seconds for segment in segments))] if silent else segments
    runs = groupby(merged, lambda segment: segment.phase_deg is None and segment.seconds > longest_gap_s)
    return [shape_of(tuple(run)) for _, run in runs]
