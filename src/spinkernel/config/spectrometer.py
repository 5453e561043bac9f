"""The section `spectrometer`."""

import re
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Interval, MinLen, MultipleOf, Predicate

from spinkernel.config.value_types import Positive, Seed, Share

Cycles = Annotated[int, Interval(ge=1, le=100)]
# Half a turn has 512 playable phases.
GridPoints = Annotated[int, Interval(ge=4, le=512)]


def _is_pattern(pattern: str) -> bool:
    if not re.fullmatch(r"([+-]{8}){1,2}", pattern):
        raise ValueError(f"{pattern!r} is not 8 or 16 signs, such as '++----++'")
    return True


@dataclass(frozen=True)
class OpencoreSettings:
    channel: Annotated[int, Interval(ge=1, le=3)] = 3
    """The transmitter, 1 to 3."""
    amplitude_percent: Annotated[float, Interval(gt=0, le=100)] = 10
    """In percent of full scale. Deliberately low: calibrate, then raise it."""
    intermediate_mhz: float = 180
    """The synthesiser is set this far below frequency_mhz. Opencore's examples use -180 on channels 1, 2."""


@dataclass(frozen=True)
class BrukerSettings:
    channel: Annotated[int, Interval(ge=1, le=8)] = 1
    """1 is f1, and so on. The observed channel is nearly always f1."""
    power_w: Positive = 1
    """Deliberately low: calibrate, then raise it."""


@dataclass(frozen=True)
class HardwareLimits:
    """What your probe and amplifier stand. A campaign that asks for more is refused."""

    duty_cycle: Annotated[float, Interval(gt=0, le=1)] = 0.01
    """The share of a whole scan during which RF is on."""
    train_ms: Positive = 10
    """The longest train of pulses, from the first cycle to the last."""
    shortest_gap_us: Positive = 1.0
    """The least time between two pulses in which the phase settles."""


@dataclass(frozen=True)
class Grid1d:
    cycles: Cycles
    points: GridPoints


@dataclass(frozen=True)
class Grid2d:
    cycles: Cycles
    inner_points: GridPoints
    outer_points: GridPoints


@dataclass(frozen=True)
class Scatter2d:
    cycles: Cycles
    points: Annotated[int, Ge(16)]


@dataclass(frozen=True)
class CampaignSettings:
    grids_1d: Annotated[tuple[Grid1d, ...], MinLen(1)] = tuple(Grid1d(cycles, 64) for cycles in range(1, 7))
    """For each number of cycles N, the points on 180° of x − x′."""
    scattered_2d: Annotated[tuple[Scatter2d, ...], MinLen(1)] = (
        Scatter2d(1, 240),
        Scatter2d(2, 680),
        Scatter2d(3, 1360),
    )
    """For each N, the number of pairs of two-component inputs, scattered evenly over all angles."""
    grids_2d: Annotated[tuple[Grid2d, ...], MinLen(1)] | None = None
    """Whole grids in place of scattered_2d, such as [{cycles: 1, inner_points: 8, outer_points: 16}]:
    the points on 180° of x₁ − x₂ and of x₁′ − x₂′ (inner), and of x₂ − x₂′ (outer), which sees 2N."""
    mirrored_fraction: Share = 0.1
    """Of the rows of a 2-D grid that symmetry makes redundant, the share that is kept as a check."""
    echo_every: Annotated[int, Ge(2)] = 20
    """The mean number of rows between two echoes, which track drift."""
    part_hours: Positive = 4
    """The limits on one part: the hours that its recovery delays add up to, and its rows, which are the
    length of its phase lists."""
    part_rows: Annotated[int, Interval(ge=16, le=8192)] = 720
    seed: Seed = 0
    """Fixes the order of the rows."""


@dataclass(frozen=True)
class SpectrometerSettings:
    """The experiment: what results/pulse_programs/ is made from. See docs/pulse-programs.md."""

    frequency_mhz: Positive = 400.281
    """The proton frequency."""
    pulse_us: Positive = 1.5
    """The length of a 90° pulse, and the short gap Δ.
    The long gap is 2Δ + pulse, and a cycle 12 (Δ + pulse)."""
    gap_us: Positive = 3.5
    pattern: Annotated[str, Predicate(_is_pattern)] = "++----++"
    """The 8 or 16 pulses of a cycle: + is X and - is X̄. With 16, a cycle takes twice as long."""
    dipolar_share: Annotated[float, Interval(ge=0, lt=0.25)] = 0
    """Other gaps mix this share of the dipolar Hamiltonian into Eq. 14. The cycle keeps its length."""
    z_filter_us: Annotated[float, Interval(ge=20, le=1_000_000)] = 500
    """The wait before the first cycle and after the last, in which transverse magnetisation dies."""
    recovery_s: Annotated[float, Interval(ge=0.001, le=6000)] = 5
    """The wait before every scan: five times T1."""
    scans: Annotated[int, Ge(2), MultipleOf(2)] = 2
    """Scans summed in each FID: an even number, as each pair cancels T1 recovery and ring-down."""
    dummy_scans: Annotated[int, Interval(ge=0, le=1000)] = 2
    """Played before the first FID of a part and not stored: they settle the spins and the probe."""
    dead_time_us: Annotated[float, Interval(gt=0, le=1000)] = 6
    """The wait after the read pulse, and the time between complex points."""
    dwell_us: Annotated[float, Interval(gt=0, le=1000)] = 2
    points: Annotated[int, Interval(ge=16, le=65536)] = 320
    """Complex points in an FID, at most 16,384. Bruker's digital filter uses up about 68 of them."""
    opencore: OpencoreSettings = OpencoreSettings()
    bruker: BrukerSettings = BrukerSettings()
    limits: HardwareLimits = HardwareLimits()
    campaign: CampaignSettings = CampaignSettings()
