"""How a campaign divides into parts. Light enough to call while the workflow is parsed."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from spinkernel.config.spectrometer import SpectrometerSettings
from spinkernel.errors import InputError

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
class Plan:
    """All that the schedules of one kernel depend on.

    The grid has `inner_points` along each of x₁ − x₂ and x₁′ − x₂′, and `outer_points` along x₂ − x₂′.
    One component has only the last axis, x − x′.
    """

    components: int
    cycles: int
    inner_points: int
    outer_points: int
    mirrored_fraction: float
    echo_every: int
    seed: int
    parts: int = 1

    @property
    def kernel_name(self) -> str:
        return f"D{self.components}_N{self.cycles}"

    @property
    def part_names(self) -> list[str]:
        return [f"{self.kernel_name}/part{number:02d}" for number in range(1, self.parts + 1)]

    @property
    def distinct_points(self) -> int:
        """Grid points that no symmetry of k joins, by Burnside's lemma, less the origin: that is the echo."""
        inner, outer = self.inner_points, self.outer_points
        own_negatives_inner, own_negatives_outer = 2 - inner % 2, 2 - outer % 2
        fixed = inner**2 * outer + inner * outer + (inner + own_negatives_inner**2) * own_negatives_outer
        return fixed // 4 - 1

    def echo_rows(self, grid_rows: int) -> int:
        """One at each end of a part, and at least one between them."""
        return max(3, math.ceil(grid_rows / self.echo_every) + 1)

    def most_rows(self, points: int) -> int:
        """An upper bound on the rows of a part that holds this many distinct points."""
        images = 1 if self.components == 1 else 3
        grid_rows = points + math.ceil(self.mirrored_fraction * images * points)
        return grid_rows + self.echo_rows(grid_rows) + REFERENCE_ROWS


def plan_campaign(spectrometer: SpectrometerSettings) -> list[Plan]:
    """A plan for each configured grid, in the fewest parts that keep to the limits on hours and rows."""
    campaign = spectrometer.campaign
    row_s = spectrometer.scans * spectrometer.recovery_s
    row_limit = min(campaign.part_rows, int(3600 * campaign.part_hours / row_s))
    # One component takes minutes, so it keeps both halves of the curve.
    shapes = [(1, grid.cycles, 1, grid.points, 1.0) for grid in campaign.grids_1d] + [
        (2, grid.cycles, grid.inner_points, grid.outer_points, campaign.mirrored_fraction)
        for grid in campaign.grids_2d
    ]
    for first, second in pairwise(sorted(shapes)):
        if first[:2] == second[:2]:
            raise InputError(f"spectrometer.campaign.grids_{first[0]}d gives two grids for the same cycles")
    return [_divided(Plan(*shape, campaign.echo_every, campaign.seed), row_limit) for shape in sorted(shapes)]


def _divided(plan: Plan, row_limit: int) -> Plan:
    for parts in range(1, min(MOST_PARTS, plan.distinct_points) + 1):
        if plan.most_rows(math.ceil(plan.distinct_points / parts)) <= row_limit:
            return replace(plan, parts=parts)
    raise InputError(
        f"spectrometer.campaign: the {plan.distinct_points:,} distinct points of {plan.kernel_name} do not "
        f"fit in {MOST_PARTS} parts of {row_limit} rows; take a coarser grid, raise part_hours or part_rows, "
        "or lower scans or recovery_s"
    )
