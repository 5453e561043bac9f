"""How a campaign divides into parts. Light enough to call while the workflow is parsed."""

import math
from dataclasses import dataclass, replace
from typing import Any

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


def plan_campaign(spectrometer: dict[str, Any]) -> list[Plan]:
    """A plan for each configured grid, in the fewest parts that keep to the limits on hours and rows."""
    campaign = spectrometer["campaign"]
    row_s = spectrometer["scans"] * spectrometer["recovery_s"]
    row_limit = min(campaign["part_rows"], int(3600 * campaign["part_hours"] / row_s))
    plans = []
    for components in (1, 2):
        grids = sorted(campaign[f"grids_{components}d"], key=lambda grid: grid["cycles"])
        if len({grid["cycles"] for grid in grids}) < len(grids):
            raise InputError(f"spectrometer.campaign.grids_{components}d gives two grids for the same cycles")
        for grid in grids:
            plan = Plan(
                components,
                int(grid["cycles"]),
                int(grid.get("inner_points", 1)),
                int(grid["points" if components == 1 else "outer_points"]),
                # One component takes minutes, so it keeps both halves of the curve.
                1.0 if components == 1 else campaign["mirrored_fraction"],
                int(campaign["echo_every"]),
                int(campaign["seed"]),
            )
            plans.append(_divided(plan, row_limit))
    return plans


def _divided(plan: Plan, row_limit: int) -> Plan:
    for parts in range(1, min(MOST_PARTS, plan.distinct_points) + 1):
        if plan.most_rows(math.ceil(plan.distinct_points / parts)) <= row_limit:
            return replace(plan, parts=parts)
    raise InputError(
        f"spectrometer.campaign: the {plan.distinct_points:,} distinct points of {plan.kernel_name} do not "
        f"fit in {MOST_PARTS} parts of {row_limit} rows; take a coarser grid, raise part_hours or part_rows, "
        "or lower scans or recovery_s"
    )
