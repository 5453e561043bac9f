"""The plan of a campaign: which points each kernel is measured at, and in how many parts.

A campaign is all the FIDs that the paper's figures need, and a part is one run at the console. Planning uses
this module.
"""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from spinkernel.config.spectrometer import CampaignSettings, SpectrometerSettings
from spinkernel.errors import InputError
from spinkernel.hamiltonian import thermal_images

# Opencore's phase register has ten bits, and Bruker takes any divisor of the turn.
PHASE_STEPS = 1024
REFERENCE_ROWS = 2
MOST_PARTS = 99
# What a part's folder holds beside its schedule.csv.
BUNDLE_FILES = (
    "README.md",
    "opencore/program.ppg",
    "opencore/job.nmrjob",
    "bruker/program.txt",
    "bruker/parameters.txt",
)


@dataclass(frozen=True)
class Grid:
    """A regular grid over one period of the differences of angles.

    Attributes:
        inner_points: the points along each of x₁ − x₂ and x₁′ − x₂′. It is 1 for one component.
        outer_points: the points along x₂ − x₂′, or along x − x′ for one component.
        mirrored_fraction: the share of the points that symmetry makes redundant which is measured anyway.
    """

    inner_points: int
    outer_points: int
    mirrored_fraction: float

    @property
    def distinct_points(self) -> int:
        """The number of grid points that no symmetry of k relates, without the origin, which is the echo.

        By Burnside's lemma that is the mean number of points that each of the four symmetries leaves fixed.
        """
        inner, outer = self.inner_points, self.outer_points
        planes = np.indices((inner, inner, 1)).reshape(3, -1).T
        line = np.indices((1, 1, outer)).reshape(3, -1).T
        # No symmetry mixes the first two axes with the third, so their fixed points are counted apart.
        fixed_inner, fixed_outer = (
            ((thermal_images(points) - points) % (inner, inner, outer) == 0).all(axis=2).sum(axis=1)
            for points in (planes, line)
        )
        return int((fixed_inner * fixed_outer).mean()) - 1

    def most_mirrored(self, points: int) -> int:
        """Return an upper bound on the redundant rows that accompany this many distinct points."""
        # A point has one mirror image with one component, and up to three with two.
        images = 1 if self.inner_points == 1 else 3
        return math.ceil(self.mirrored_fraction * images * points)


@dataclass(frozen=True)
class Scatter:
    """Points that fill the angles of two components evenly, on no grid."""

    distinct_points: int

    def most_mirrored(self, points: int) -> int:
        """Return 0, since scattered points have no redundant rows."""
        return 0


@dataclass(frozen=True)
class SamplingPlan:
    """All settings on which the rows of one kernel depend.

    Attributes:
        components: the number of angles in an input, D.
        cycles: the number of cycles for each component, N.
        points: where k is sampled.
        echo_every: the mean number of rows between two echoes, which are rows with x = x′.
        seed: fixes the order of the rows.
        parts: the number of runs into which the rows are divided.
    """

    components: int
    cycles: int
    points: Grid | Scatter
    echo_every: int
    seed: int
    parts: int = 1

    @property
    def kernel_name(self) -> str:
        """The kernel's name, such as D2_N3."""
        return f"D{self.components}_N{self.cycles}"

    @property
    def part_names(self) -> list[str]:
        """The name of each part, such as D2_N3/part01."""
        return [f"{self.kernel_name}/part{number:02d}" for number in range(1, self.parts + 1)]

    def echo_rows(self, other_rows: int) -> int:
        """Return the number of echoes among this many other rows: one at each end, and at least one more."""
        return max(3, math.ceil(other_rows / self.echo_every) + 1)

    def most_rows(self, points: int) -> int:
        """Return an upper bound on the rows of a part that holds this many distinct points."""
        rows = points + self.points.most_mirrored(points)
        return rows + self.echo_rows(rows) + REFERENCE_ROWS


def plan_campaign(spectrometer: SpectrometerSettings) -> list[SamplingPlan]:
    """Return a plan for each configured kernel, in the fewest parts that `part_hours` and `part_rows` allow.

    Raises `InputError` if a kernel is listed twice, or needs more than `MOST_PARTS` parts.
    """
    campaign = spectrometer.campaign
    scans = 3600 * campaign.part_hours / spectrometer.recovery_s - spectrometer.dummy_scans
    row_limit = int(np.clip(scans / spectrometer.scans, 0, campaign.part_rows))
    plans = []
    for components, (key, entries) in enumerate(_configured(campaign).items(), start=1):
        entries.sort(key=lambda entry: entry[0])
        for (cycles, _), (following, _) in pairwise(entries):
            if cycles == following:
                raise InputError(f"spectrometer.campaign.{key} has two entries for {cycles} cycles")
        plans += [SamplingPlan(components, *entry, campaign.echo_every, campaign.seed) for entry in entries]
    return [_with_fewest_parts(plan, row_limit) for plan in plans]


def _configured(campaign: CampaignSettings) -> dict[str, list[tuple[int, Grid | Scatter]]]:
    """Return each kernel's cycles and points, under the config key that lists them, for D = 1 and then 2."""
    # One component takes minutes, so it keeps both halves of the curve.
    configured: dict[str, list[tuple[int, Grid | Scatter]]] = {
        "grids_1d": [(grid.cycles, Grid(1, grid.points, 1.0)) for grid in campaign.grids_1d]
    }
    if campaign.grids_2d is None:
        configured["scattered_2d"] = [(each.cycles, Scatter(each.points)) for each in campaign.scattered_2d]
    else:
        configured["grids_2d"] = [
            (grid.cycles, Grid(grid.inner_points, grid.outer_points, campaign.mirrored_fraction))
            for grid in campaign.grids_2d
        ]
    return configured


def _with_fewest_parts(plan: SamplingPlan, row_limit: int) -> SamplingPlan:
    """Return the plan with the fewest parts of at most `row_limit` rows each."""
    points = plan.points.distinct_points
    for parts in range(1, min(MOST_PARTS, points) + 1):
        if plan.most_rows(math.ceil(points / parts)) <= row_limit:
            return replace(plan, parts=parts)
    raise InputError(
        f"spectrometer.campaign: the {points:,} distinct points of {plan.kernel_name} do not fit in "
        f"{MOST_PARTS} parts of {row_limit} rows; take fewer points, raise part_hours or part_rows, "
        "or lower scans or recovery_s"
    )
