"""The section `virtual_spectrometer`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Interval

from spinkernel.config.value_types import NotNegative, Positive, Seed, Share

RandomStates = Annotated[int, Interval(ge=10, le=1_000_000)]


@dataclass(frozen=True)
class LatticeSettings:
    """The adamantane lattice that gives the kernel."""

    cells: Annotated[int, Interval(ge=2, le=6)] = 3
    """The edge of the periodic cube, in unit cells of four molecules."""
    samples_1d: RandomStates = 2000
    """Random states, for kernels of one component and of two. Four times as many halve the sampling error."""
    samples_2d: RandomStates = 300
    step_us: Annotated[float, Interval(ge=1, le=60)] = 30
    """The longest time step."""
    seed: Seed = 0


@dataclass(frozen=True)
class SignalSettings:
    """What turns kernel values into FIDs. These are assumptions, not measurements."""

    line_width_khz: Positive = 4.0
    """The standard deviation of the Gaussian line."""
    offset_hz: float = 200
    """How far the line is from resonance."""
    echo_half_life_us: Positive = 545
    """The time of forward evolution at which the echo has half its height."""
    receiver_phase_deg: float = 37
    gain_drift: Share = 0.04
    """How far the gain (as a share) and the phase wander during one part."""
    phase_drift_deg: Annotated[float, Interval(ge=0, le=180)] = 5
    noise: NotNegative = 0.004
    """The standard deviation of each real and imaginary point of a scan, over the reference FID's height."""
    turn_per_cycle_deg: Annotated[float, Interval(ge=-10, le=10)] = 0.25
    """How far imperfect pulses turn the spins about z in a cycle. It shifts the echo by N times as much."""
    mobile_share: Share = 0.01
    """The background signal of mobile protons, such as water, over the reference FID's height."""
    bad_fid_share: Share = 0.004
    """The chance that an FID loses a scan or catches a spike."""
    filter_delay_points: NotNegative = 67.985
    """The digital filter's delay, in Bruker's files only."""


@dataclass(frozen=True)
class VirtualSettings:
    """Stands in for the experiment while raw_data/ holds no acquisition. See docs/virtual-spectrometer.md."""

    vendor: Literal["bruker", "opencore"] = "bruker"
    """The format of the files that it writes: bruker or opencore."""
    model: LatticeSettings = LatticeSettings()
    signal: SignalSettings = SignalSettings()
    seed: Seed = 0
    """Fixes the noise and the drift."""
