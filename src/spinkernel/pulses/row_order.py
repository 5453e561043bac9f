"""The rows of each part, in the order to acquire them.

A point is the three differences on which k depends, x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′, in whole phase steps.
One component has only the last.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from spinkernel.hamiltonian import ORDER_STEP, angle_differences, thermal_images
from spinkernel.pulses.campaign import PHASE_STEPS, Grid, SamplingPlan, Scatter
from spinkernel.schedules.schedule import RecordedSequence, Schedule

PERIOD = PHASE_STEPS // ORDER_STEP
# A kernel has its finest detail near x = x′, so one scattered point in this many lies there,
# with each x′ this far from x (a standard deviation). benchmarks/campaign.py measures the outcome.
NEAR_EVERY = 10
NEAR_DEG = 15
# Steps of 1/g, 1/g² and 1/g³, with g⁴ = g + 1, fill a cube evenly, as golden-ratio steps do a line.
EVEN_STEPS = 1.2207440846057596 ** -np.arange(1, 4)
# Each next row is the best of this many. More would use up the well-placed points early.
CANDIDATES = 16


def plan_schedules(plan: SamplingPlan, sequence: RecordedSequence | None = None) -> dict[str, Schedule]:
    """Return the schedule of each part of a kernel, by the part's name.

    The rows are ordered so that a part samples all angles evenly wherever it is stopped. `sequence` is
    recorded in each schedule.
    """
    seeds = [plan.seed, plan.components, plan.cycles]
    rng = np.random.default_rng(seeds)
    points = _on_grid(plan.points, rng) if isinstance(plan.points, Grid) else _scattered(plan.points, rng)
    shares = zip(plan.part_names, np.array_split(points, plan.parts), strict=True)
    return {
        name: _part(plan, share, sequence, np.random.default_rng([*seeds, number]))
        for number, (name, share) in enumerate(shares, start=1)
    }


def _on_grid(grid: Grid, rng: np.random.Generator) -> np.ndarray:
    """Return one grid point from each set that symmetry relates, without the origin, in random order.

    The result is (points, 3), in phase steps.
    """
    shape = (grid.inner_points, grid.inner_points, grid.outer_points)
    points = np.rint(PERIOD * np.indices(shape).reshape(3, -1).T[1:] / shape).astype(int)
    return rng.permutation(points[_point_indices(thermal_images(points)).argmin(axis=0) == 0])


def _scattered(scatter: Scatter, rng: np.random.Generator) -> np.ndarray:
    """Return (points, 3) angle differences in phase steps, of which any consecutive ones are evenly spread.

    The columns are x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′. Nine points in ten follow an additive low-discrepancy
    sequence, because random points leave holes, which set the worst error. The others lie near x = x′.
    """
    points = np.empty((scatter.distinct_points, 3))
    near = np.arange(len(points)) % NEAR_EVERY == NEAR_EVERY - 1
    cube = (rng.random(3) + np.outer(np.arange((~near).sum()), EVEN_STEPS)) % 1
    # Symmetry gives k the same value at four points. The sum and the difference of the first two columns over
    # a period, and the third over half of one, reach just one point of each such set.
    points[~near] = PERIOD / 2 * cube @ [(1, 1, 0), (1, -1, 0), (0, 0, 1)]
    forward = rng.uniform(0, PERIOD, (near.sum(), 2))
    points[near] = angle_differences(forward, rng.normal(forward, NEAR_DEG * PHASE_STEPS / 360))
    return np.rint(points).astype(int)


def _point_indices(points: np.ndarray) -> np.ndarray:
    """Number the points along the last axis, so that points equal modulo the period get one number."""
    return np.ravel_multi_index(tuple(np.moveaxis(points, -1, 0)), (PERIOD,) * 3, mode="wrap")


def _spread_out(choices: np.ndarray) -> np.ndarray:
    """Choose one point from each row of `choices`, (rows, equivalent points, 3), and order them.

    The order is greedy. Points repel each other with the potential −log|sin(π Δ / period)| in each of the
    three differences and in x₁ − x₁′. The next point is the candidate with the lowest energy among the
    earlier ones, so it falls into the widest gaps that they left.
    """
    on_rings = np.dstack([choices, choices @ (1, -1, 1)]) % PERIOD
    rings = np.arange(on_rings.shape[2])
    # The echo, at 0 on every ring, comes first. The added step keeps a repeated angle's repulsion finite.
    profile = -np.log(np.abs(np.sin(np.pi * np.arange(2 * PERIOD) / PERIOD)) + np.pi / PERIOD)
    repulsion = sliding_window_view(profile, PERIOD)[::-1]
    potential = repulsion[0 * rings]
    waiting, ordered = np.arange(len(choices)), np.empty((len(choices), 3), int)
    for row in range(len(choices)):
        energies = potential[rings, on_rings[waiting[row : row + CANDIDATES]]].sum(axis=2)
        candidate, equivalent = divmod(int(energies.argmin()), energies.shape[1])
        chosen, waiting[row + candidate] = waiting[row + candidate], waiting[row]
        ordered[row] = choices[chosen, equivalent]
        potential += repulsion[on_rings[chosen, equivalent]]
    return ordered


def _mirrored(points: np.ndarray, fraction: float, rng: np.random.Generator) -> np.ndarray:
    """Return a random `fraction` of the further points that symmetry relates to these."""
    images = thermal_images(points).reshape(-1, 3)
    numbers, first = np.unique(_point_indices(images), return_index=True)
    others = images[first[~np.isin(numbers, _point_indices(points))]]
    return rng.permutation(others)[: math.ceil(fraction * len(others))]


def _part(
    plan: SamplingPlan, share: np.ndarray, sequence: RecordedSequence | None, rng: np.random.Generator
) -> Schedule:
    """Make one part's schedule from its `share` of the points: order them, and add echoes and references.

    The differences then become angles x and x′ in degrees, with the last component of x′ at 0.
    """
    points = _spread_out(thermal_images(share).swapaxes(0, 1))
    if isinstance(plan.points, Grid):
        # Mirrored rows only check the others, so they are the ones to lose if a run is stopped.
        mirrored = _mirrored(points, plan.points.mirrored_fraction, rng)
        points = np.vstack([points, _spread_out(mirrored[:, None])])
    # An echo at each end brackets the drift. The others stray from even spacing, differently in each part.
    places = np.linspace(0, len(points), plan.echo_rows(len(points)))
    places[1:-1] += rng.uniform(-0.3, 0.3, len(places) - 2) * places[1]
    points = np.insert(points, np.rint(places).astype(int), 0, axis=0)
    # A reference FID, with N = 0, follows the first echo and precedes the last.
    references = [1, len(points) - 1]
    cycles = np.insert(np.full(len(points), plan.cycles), references, 0)
    # The three differences: x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′.
    left, right, outer = np.insert(points, references, 0, axis=0).T
    steps = np.column_stack([left + outer, outer, right, np.zeros_like(outer)])
    forward, backward = np.hsplit(((steps + PERIOD // 2) % PERIOD - PERIOD // 2) * (360 / PHASE_STEPS), 2)
    return Schedule(
        cycles, forward[:, -plan.components :], backward[:, -plan.components :], sequence=sequence
    )
