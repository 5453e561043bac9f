"""What spoils a real experiment but barely shows on spins that never relax, under ideal pulses."""

from itertools import pairwise

from spinkernel.pulses.replay.bursts import Burst
from spinkernel.pulses.replay.scans import segments_of
from spinkernel.pulses.sequence import Sequence

# Room for the 19 ns that an Opencore loop takes.
SLACK_US = 0.02


def cycle_us(sequence: Sequence) -> float:
    """Each pair of pulses takes 3 (Δ + P) in a forward cycle."""
    return len(sequence.pattern) / 2 * 3 * (sequence.gap_us + sequence.pulse_us)


def long_gap_us(sequence: Sequence) -> float:
    """Δ′ = (1 − p) × 2/3 of a pair of pulses, less P."""
    return (1 - sequence.dipolar_share) * 2 * (sequence.gap_us + sequence.pulse_us) - sequence.pulse_us


def check_clock(bursts: list[Burst], sequence: Sequence) -> None:
    """Hold a scan's waits, pulses, gaps and order of X and X̄ to the settings."""
    if (recovery_s := bursts[0].wait_s) < sequence.recovery_s - 1e-6 * SLACK_US:
        raise ValueError(f"its recovery delay is {recovery_s:.3g} s, not {sequence.recovery_s} s")
    for burst in bursts[1:]:
        if (filter_us := 1e6 * burst.wait_s) < sequence.z_filter_us - long_gap_us(sequence) / 2:
            raise ValueError(f"a z-filter is {filter_us:.0f} µs, not {sequence.z_filter_us} µs")
    for burst in bursts[1:-1]:
        _check_cycles(burst, sequence)


def _check_cycles(burst: Burst, sequence: Sequence) -> None:
    now_us, starts_us, phases_deg = 0.0, [], []
    for seconds, phase_deg in segments_of(burst.trains):
        if phase_deg is not None:
            starts_us.append(now_us)
            phases_deg.append(phase_deg)
        now_us += 1e6 * seconds
    pattern, long = sequence.pattern, long_gap_us(sequence)
    pair_us = 2 * cycle_us(sequence) / len(pattern)
    # The backward cycle is 1 − 2p times as long as the forward one, with the same long gaps.
    forward, backward = (
        scale * pair_us - long - 2 * sequence.pulse_us for scale in (1, 1 - 2 * sequence.dipolar_share)
    )
    inner_gaps = burst.pulses // 4 - 1
    shorts = [forward] * inner_gaps + [(forward + backward) / 2] + [backward] * inner_gaps
    wanted = [long] + [gap for short in shorts for gap in (short, long)]
    for number, ((start, following), wanted_us) in enumerate(
        zip(pairwise(starts_us), wanted, strict=False), 1
    ):
        if abs((gap_us := following - start - sequence.pulse_us) - wanted_us) > SLACK_US:
            raise ValueError(f"pulse {number} is followed by a gap of {gap_us:g} µs, not {wanted_us:g} µs")
    for first in range(0, burst.pulses, len(pattern)):
        cycle = phases_deg[first : first + len(pattern)]
        if [phase == cycle[0] for phase in cycle] != [sign == pattern[0] for sign in pattern]:
            raise ValueError(f"a cycle has the phases {cycle}, which do not follow the pattern {pattern}")
