"""Refuse settings that a console cannot play, or that a probe should not take. Planning uses this module."""

import math
from collections.abc import Iterator
from itertools import accumulate

from spinkernel.config.spectrometer import SpectrometerSettings
from spinkernel.config.whole import part_of
from spinkernel.errors import InputError
from spinkernel.pulses.campaign import SamplingPlan
from spinkernel.pulses.sequence import PULSES_BESIDE_CYCLES, Console, Sequence, scan_seconds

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
# The memory of Opencore's receiver. With a longer FID it never ends its transfer.
MOST_POINTS = 16_384


def check_hardware(spectrometer: SpectrometerSettings, plans: list[SamplingPlan]) -> None:
    """Raise one `InputError` that names every setting at fault, for a campaign of these plans."""
    longest = max(plans, key=lambda plan: plan.components * plan.cycles)
    problems = [
        # The share's gaps follow from the others, so those are to be put right first.
        *(list(_timing_problems(spectrometer)) or _dipolar_share_problems(spectrometer)),
        *_pattern_problems(spectrometer.pattern),
        *_rf_load_problems(spectrometer, longest),
    ]
    if spectrometer.points > MOST_POINTS:
        problems.append(
            f"points: {spectrometer.points:,} is more than the {MOST_POINTS:,} that Opencore's receiver holds"
        )
    if problems:
        raise InputError("\n  spectrometer.".join(["config.yaml asks for what cannot be played:", *problems]))


def _timing_problems(spectrometer: SpectrometerSettings) -> Iterator[str]:
    """Describe each time that is off the consoles' clock grid, or too short."""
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
    if spectrometer.z_filter_us <= (long := 2 * gap + spectrometer.pulse_us):
        yield f"z_filter_us: {spectrometer.z_filter_us} µs is no longer than a cycle's long gap, {long:g} µs"


def _dipolar_share_problems(spectrometer: SpectrometerSettings) -> Iterator[str]:
    """Describe a dipolar share whose gaps are too short or off the grid, with the nearest that works."""
    share, gap, grid = spectrometer.dipolar_share, spectrometer.gap_us, GRID_US["gap_us"]
    sequence = part_of(spectrometer, Sequence)
    forward, backward = sequence.gaps_us("forward")["short"], sequence.gaps_us("backward")["short"]
    shortest = max(SHORTEST_US, spectrometer.limits.shortest_gap_us)
    # This much share lengthens the forward gap by one step of the grid, and shortens the backward one by two.
    step = grid / (2 * (gap + spectrometer.pulse_us))
    most = step * math.floor((gap - shortest) / (2 * grid) + 1e-6)
    if backward < shortest:
        yield (
            f"dipolar_share: {share:g} leaves the backward cycle a gap of {backward:g} µs, below "
            f"limits.shortest_gap_us, {shortest:g} µs; the most is {most:.7g}, or more with a longer gap_us"
        )
    elif not math.isclose(forward, round(forward / grid) * grid, rel_tol=0, abs_tol=1e-7):
        yield (
            f"dipolar_share: {share:g} needs a gap of {forward:g} µs, which is not a multiple of "
            f"{1000 * grid:g} ns; the nearest share is {min(most, step * round(share / step)):.7g}"
        )


def _pattern_problems(pattern: str) -> Iterator[str]:
    """Describe a pattern whose net rotation is not zero, or whose average Hamiltonian is not Eq. 14."""
    turns = list(accumulate((1 if sign == "+" else -1 for sign in pattern), initial=0))
    # A pulse adds an IyIz term to the average, whose sign alternates with the quadrant that it sweeps.
    odd_quadrants = sum(min(turns[index : index + 2]) % 2 for index in range(len(pattern)))
    if turns[-1] % 4 or 2 * odd_quadrants != len(pattern):
        yield f"pattern: {pattern} does not average to the Hamiltonian of Eq. 14, as ++----++ does"


def _rf_load_problems(spectrometer: SpectrometerSettings, longest: SamplingPlan) -> Iterator[str]:
    """Describe a duty cycle or a pulse train above its limit, for the kernel with the longest scan."""
    sequence, limits = part_of(spectrometer, Sequence), spectrometer.limits
    forward_cycles = longest.components * longest.cycles
    pulses = 2 * forward_cycles * len(sequence.pattern) + PULSES_BESIDE_CYCLES
    scan_s = scan_seconds(sequence, part_of(spectrometer, Console), forward_cycles)
    if (duty_cycle := 1e-6 * pulses * sequence.pulse_us / scan_s) > limits.duty_cycle:
        yield (
            f"limits.duty_cycle: {longest.kernel_name} has a duty cycle of {duty_cycle:.3g}, "
            f"above the limit of {limits.duty_cycle}; lengthen recovery_s"
        )
    if (train_ms := sequence.train_us(forward_cycles) / 1000) > limits.train_ms:
        yield (
            f"limits.train_ms: {longest.kernel_name} pulses for {train_ms:g} ms, above the limit of "
            f"{limits.train_ms} ms; take fewer cycles"
        )
