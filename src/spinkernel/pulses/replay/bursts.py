"""A scan as a solid feels it: bursts of pulses, between waits that only z magnetisation survives."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from spinkernel.pulses.replay.scans import Scan, Segment, Shape, Train, shape_of


class Burst(NamedTuple):
    wait_s: float
    """The silence before it."""
    trains: tuple[Train, ...]
    pulses: int


def repetitions(scan: Scan, longest_gap_s: float) -> list[list[Burst]]:
    """The dummy scans that come first, if any, and then the one that is acquired.

    A silence longer than `longest_gap_s` ends a burst. A lone pulse is the read pulse, and ends a scan.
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
    wait_s, pulses = 0.0, 0
    trains: list[Train] = []
    for train in _cut_at_waits(scan.trains, longest_gap_s):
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


def _cut_at_waits(trains: tuple[Train, ...], longest_gap_s: float) -> Iterator[Train]:
    for train in trains:
        if len(pieces := _pieces(train.shape, longest_gap_s)) == 1:
            yield train
        else:
            for piece in pieces * train.times:
                yield Train(piece, train.turn_deg)


@lru_cache(4096)
def _pieces(shape: Shape, longest_gap_s: float) -> list[Shape]:
    """The shape's waits, each as one segment, and what lies between them."""
    merged: list[Segment] = []
    for silent, run in groupby(shape.segments, lambda segment: segment.phase_deg is None):
        segments = list(run)
        merged += [Segment(sum(segment.seconds for segment in segments))] if silent else segments
    runs = groupby(merged, lambda segment: segment.phase_deg is None and segment.seconds > longest_gap_s)
    return [shape_of(tuple(run)) for _, run in runs]
