"""What spoils a real experiment but barely shows on spins that never relax, under ideal pulses."""

from spinkernel.pulses.replay.scans import Scan
from spinkernel.pulses.sequence import Sequence

# Room for the 19 ns that an Opencore loop takes.
SLACK_US = 0.02


def check_clock(scan: Scan, sequence: Sequence) -> None:
    """Hold a scan's waits, gaps and order of X and X̄ to the settings."""
    silences_us, phases_deg = [0.0], []
    for seconds, phase_deg in (segment for train in scan.trains for segment in train.segments):
        if phase_deg is None:
            silences_us[-1] += 1e6 * seconds
        else:
            silences_us.append(0.0)
            phases_deg.append(phase_deg)
    recovery_us, *gaps_us, filter_us, _ = silences_us
    if recovery_us < 1e6 * sequence.recovery_s - SLACK_US:
        raise ValueError(f"its recovery delay is {recovery_us / 1e6:.3g} s, not {sequence.recovery_s} s")
    if filter_us < sequence.z_filter_us - SLACK_US:
        raise ValueError(f"its z-filter is {filter_us:.0f} µs, not {sequence.z_filter_us} µs")
    for index, gap_us in enumerate(gaps_us):
        wanted_us = sequence.gap_us if index % 2 else 2 * sequence.gap_us + sequence.pulse_us
        if abs(gap_us - wanted_us) > SLACK_US:
            raise ValueError(f"pulse {index + 1} is followed by a gap of {gap_us:g} µs, not {wanted_us:g} µs")
    pattern = sequence.pattern
    for start in range(0, len(gaps_us), len(pattern)):
        cycle = phases_deg[start : start + len(pattern)]
        if [phase == cycle[0] for phase in cycle] != [sign == pattern[0] for sign in pattern]:
            raise ValueError(f"a cycle has the phases {cycle}, which do not follow the pattern {pattern}")
