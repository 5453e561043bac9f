"""How a campaign divides into parts. Light enough to call while the workflow is parsed."""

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
    """`inner_points` along each of x₁ − x₂ and x₁′ − x₂′, and `outer_points` along x₂ − x₂′.

    One component has only the last axis, x − x′.
    """

    inner_points: int
    outer_points: int
    mirrored_fraction: float

    @property
    def distinct_points(self) -> int:
        """Grid points that no symmetry of k joins, by Burnside's lemma, less the origin: that is the echo."""
        inner, outer = self.inner_points, self.outer_points
        planes = np.indices((inner, inner, 1)).reshape(3, -1).T
        line = np.indices((1, 1, outer)).reshape(3, -1).T
        # No symmetry mixes the inner axes with the outer one, so their fixed points are counted apart.
        fixed_inner, fixed_outer = (
            ((thermal_images(points) - points) % (inner, inner, outer) == 0).all(axis=2).sum(axis=1)
            for points in (planes, line)
        )
        return int((fixed_inner * fixed_outer).mean()) - 1

    def most_mirrored(self, points: int) -> int:
        images = 1 if self.inner_points == 1 else 3
        return math.ceil(self.mirrored_fraction * images * points)


@dataclass(frozen=True)
class Scatter:
    """Points that fill the angles of two components evenly, on no grid."""

    distinct_points: int

    def most_mirrored(self, points: int) -> int:
        return 0


@dataclass(frozen=True)
class SamplingPlan:
    """All that the rows of one kernel depend on."""

    components: int
    cycles: int
    points: Grid | Scatter
    echo_every: int
    seed: int
    parts: int = 1

    @property
    def kernel_name(self) -> str:
        return f"D{self.components}_N{self.cycles}"

    @property
    def part_names(self) -> list[str]:
        return [f"{self.kernel_name}/part{number:02d}" for number in range(1, self.parts + 1)]

    def echo_rows(self, other_rows: int) -> int:
        """One at each end of a part, and at least one between them."""
        return max(3, math.ceil(other_rows / self.echo_every) + 1)

    def most_rows(self, points: int) -> int:
        """An upper bound on the rows of a part that holds this many distinct points."""
        rows = points + self.points.most_mirrored(points)
        return rows + self.echo_rows(rows) + REFERENCE_ROWS


def plan_campaign(spectrometer: SpectrometerSettings) -> list[SamplingPlan]:
    """A plan for each configured kernel, in the fewest parts that keep to the limits on hours and rows."""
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
    return [_divided(plan, row_limit) for plan in plans]


def _configured(campaign: CampaignSettings) -> dict[str, list[tuple[int, Grid | Scatter]]]:
    """Each kernel's cycles and points, under the key that gives them: one component, then two."""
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


def _divided(plan: SamplingPlan, row_limit: int) -> SamplingPlan:
    points = plan.points.distinct_points
    for parts in range(1, min(MOST_PARTS, points) + 1):
        if plan.most_rows(math.ceil(points / parts)) <= row_limit:
            return replace(plan, parts=parts)
    raise InputError(
        f"spectrometer.campaign: the {points:,} distinct points of {plan.kernel_name} do not fit in "
        f"{MOST_PARTS} parts of {row_limit} rows; take fewer points, raise part_hours or part_rows, "
        "or lower scans or recovery_s"
    )
