"""The rows of each part, in the order to acquire them.

A row is four whole numbers of phase steps here: x₁, x₂, x₁′, x₂′. One component is x₂ alone.
"""

import math

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP, angle_differences, thermal_images
from spinkernel.pulses.campaign import PHASE_STEPS, Plan
from spinkernel.schedules.schedule import Schedule

PERIOD = PHASE_STEPS // ORDER_STEP


def plan_schedules(plan: Plan) -> dict[str, Schedule]:
    """The schedule of each part, by name.

    The grid of every second point comes first, so that a campaign which stops early still covers all angles.
    """
    seeds = [plan.seed, plan.components, plan.cycles]
    rows, coarse = _distinct_rows(plan)
    order = np.random.default_rng(seeds).permutation(len(rows))
    order = order[np.argsort(~coarse[order], kind="stable")]
    shares = zip(plan.part_names, np.array_split(rows[order], plan.parts), strict=True)
    return {
        name: _part(plan, share, np.random.default_rng([*seeds, number]))
        for number, (name, share) in enumerate(shares, start=1)
    }


def _distinct_rows(plan: Plan) -> tuple[np.ndarray, np.ndarray]:
    """One row for each set of grid points that symmetry joins, and whether it lies on the coarse grid."""
    shape = (plan.inner_points, plan.inner_points, plan.outer_points)
    indices = np.indices(shape).reshape(3, -1).T[1:]
    left, right, outer = np.rint(PERIOD * indices / shape).astype(int).T
    rows = np.column_stack([left + outer, outer, right, np.zeros_like(outer)])
    images = thermal_images(angle_differences(rows[:, :2], rows[:, 2:]))
    first = np.ravel_multi_index(tuple(images.T), (PERIOD,) * 3, mode="wrap").argmin(axis=1) == 0
    return rows[first], (indices[first] % 2 == 0).all(axis=1)


def _images(rows: np.ndarray) -> np.ndarray:
    """Swapping x with x′, or negating all angles, leaves k as it is."""
    swapped = np.roll(rows, 2, axis=1)
    return np.stack([swapped, -rows, -swapped])


def _grid_point(rows: np.ndarray) -> np.ndarray:
    """One number for the three differences on which k depends."""
    differences = angle_differences(rows[:, :2], rows[:, 2:])
    return np.ravel_multi_index(tuple(differences.T), (PERIOD,) * 3, mode="wrap")


def _mirrored_rows(rows: np.ndarray, fraction: float, rng: np.random.Generator) -> np.ndarray:
    """A random share of the other grid points that these rows stand for."""
    images = _images(rows).reshape(-1, 4)
    points, first = np.unique(_grid_point(images), return_index=True)
    others = images[first[~np.isin(points, _grid_point(rows))]]
    return rng.permutation(others)[: math.ceil(fraction * len(others))]


def _part(plan: Plan, rows: np.ndarray, rng: np.random.Generator) -> Schedule:
    # Mirrored rows only check the others, so they are the ones to lose if a run is stopped.
    rows = np.vstack([rows, _mirrored_rows(rows, plan.mirrored_fraction, rng)])
    # An echo at each end brackets the drift. The others stray from even spacing, differently in each part.
    places = np.linspace(0, len(rows), plan.echo_rows(len(rows)))
    places[1:-1] += rng.uniform(-0.3, 0.3, len(places) - 2) * places[1]
    rows = np.insert(rows, np.rint(places).astype(int), 0, axis=0)
    references = [1, len(rows) - 1]
    cycles = np.insert(np.full(len(rows), plan.cycles), references, 0)
    rows = np.insert(rows, references, 0, axis=0)
    degrees = ((rows + PERIOD // 2) % PERIOD - PERIOD // 2) * (360 / PHASE_STEPS)
    forward, backward = np.hsplit(degrees, 2)
    return Schedule(cycles, forward[:, -plan.components :], backward[:, -plan.components :])
