"""Refuse what a console cannot play, or a probe should not take. Light, like the campaign's division."""

import math
from collections.abc import Iterator
from itertools import accumulate

from spinkernel.config.spectrometer import SpectrometerSettings
from spinkernel.config.whole import part_of
from spinkernel.errors import InputError
from spinkernel.pulses.campaign import Plan
from spinkernel.pulses.sequence import Console, Sequence, scan_seconds

# Opencore counts in 6.25 ns and Bruker's consoles in 12.5 ns. Gaps and dead time are played in halves,
# and Opencore's receiver counts in 25 ns.
GRID_US = {
    "pulse_us": 0.0125,
    "gap_us": 0.025,
    "z_filter_us": 0.0125,
    "dead_time_us": 0.025,
    "dwell_us": 0.025,
}
SHORTEST_US = 0.05


def check_hardware(spectrometer: SpectrometerSettings, plans: list[Plan]) -> None:
    longest = max(plans, key=lambda plan: plan.components * plan.cycles)
    problems = [
        *_timing(spectrometer),
        *_pattern(spectrometer.pattern),
        *_load(spectrometer, longest),
    ]
    if problems:
        raise InputError("\n  spectrometer.".join(["config.yaml asks for what cannot be played:", *problems]))


def _timing(spectrometer: SpectrometerSettings) -> Iterator[str]:
    for key, grid in GRID_US.items():
        value = getattr(spectrometer, key)
        nearest = max(SHORTEST_US, round(value / grid) * grid)
        if not math.isclose(value, nearest, rel_tol=0, abs_tol=1e-7):
            yield (
                f"{key}: {value} µs is not a multiple of {1000 * grid:g} ns "
                f"from {1000 * SHORTEST_US:g} ns up; the nearest is {nearest:.10g}"
            )
    if (gap := spectrometer.gap_us) < (shortest := spectrometer.limits.shortest_gap_us):
        yield f"gap_us: {gap} µs is below limits.shortest_gap_us, {shortest} µs"


def _pattern(pattern: str) -> Iterator[str]:
    turns = list(accumulate((1 if sign == "+" else -1 for sign in pattern), initial=0))
    # A pulse adds an IyIz term to the average, whose sign alternates with the quadrant that it sweeps.
    odd_quadrants = sum(min(turns[index : index + 2]) % 2 for index in range(len(pattern)))
    if turns[-1] % 4 or 2 * odd_quadrants != len(pattern):
        yield f"pattern: {pattern} does not average to the Hamiltonian of Eq. 14, as ++----++ does"


def _load(spectrometer: SpectrometerSettings, longest: Plan) -> Iterator[str]:
    sequence, limits = part_of(spectrometer, Sequence), spectrometer.limits
    cycles = 2 * longest.components * longest.cycles
    duty_cycle = (
        1e-6
        * (cycles * len(sequence.steps) + 1)
        * sequence.pulse_us
        / scan_seconds(sequence, part_of(spectrometer, Console), cycles)
    )
    if duty_cycle > limits.duty_cycle:
        yield (
            f"limits.duty_cycle: {longest.kernel_name} has a duty cycle of {duty_cycle:.3g}, "
            f"above the limit of {limits.duty_cycle}; lengthen recovery_s"
        )
    if (train_ms := cycles * sequence.cycle_us / 1000) > limits.train_ms:
        yield (
            f"limits.train_ms: {longest.kernel_name} pulses for {train_ms:g} ms, above the limit of "
            f"{limits.train_ms} ms; take fewer cycles"
        )
