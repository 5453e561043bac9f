"""The decay of the lattice's magnetisation, under one Hamiltonian or under blocks of pulses."""

import math

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError
from spinkernel.hamiltonian import Anisotropy
from spinkernel.virtual.lattice import (
    SPIN_DEVIATION,
    evolve,
    molecule_count,
    powder_couplings,
    thermal_states,
    turn_to,
)
from spinkernel.virtual.lattice_model import LatticeModel

# From one recorded point to the next, where the largest |ξ| is 1. A spline then follows the fastest curve.
_STEP_US = 30
LONGEST_US = 30_000
"""The longest time of `correlations`, where the largest |ξ| is 1. A curve decays within about 200 µs."""
_STATES_PER_DIRECTION = 48
# High temperature is stationary, so this many steps of each trajectory can serve as time origins.
_STARTS = 128
# A spline that reaches this many steps past a time does not feel its own end there.
_SPARE_STEPS = 8
# In standard deviations of a spin. More would leave the linear response, and less would be lost in noise.
_POLARISATION = 0.1


def correlations(
    anisotropy: ArrayLike, times_us: ArrayLike, *, cells: int = 3, directions: int = 48, seed: int = 0
) -> np.ndarray:
    """Compute powdered adamantane's ⟨Ia(t) Ia⟩ / ⟨Ia²⟩ for a = x, y, z, with I the total spin.

    This is the share of a magnetisation along a that is left after the time t under
    H = Σ d (ξx IxIx + ξy IyIy + ξz IzIz). It comes from the classical lattice that gives the virtual kernels,
    has nothing fitted, and takes about two seconds. Its sampling error is 0.005, or 0.01 for a slow curve.

    Args:
        anisotropy: (ξx, ξy, ξz). (−1, −1, 2) is the dipolar coupling, whose x curve is the FID.
        times_us: the times in µs, in any order and spacing. The curves are even in t.
        cells: the edge of the periodic cube, in unit cells of four molecules.
        directions: the field directions of the powder. Four times as many halve the sampling error.
        seed: fixes the random states.

    Returns:
        An array (3, times).

    Raises:
        InputError: for anything but three finite weights and a list of finite times, or if a time
            multiplied by the largest |ξ| is above 30,000 µs.
    """
    # Planning imports this package, and must not wait for SciPy.
    from scipy.interpolate import CubicSpline

    weights, times = _finite(anisotropy, "anisotropy"), np.abs(_finite(times_us, "times_us"))
    if len(weights) != 3:
        raise InputError(f"anisotropy must be the three numbers (ξx, ξy, ξz), but has {len(weights)}")
    if cells < 2 or directions < 1:
        raise InputError(f"cells must be 2 or more and directions 1 or more, not {cells} and {directions}")
    # A weaker Hamiltonian gives the same curves, later.
    strength = np.abs(weights).max()
    steps = strength * times / _STEP_US
    if not steps.any():
        return np.ones((3, len(times)))
    if strength * times.max() > LONGEST_US:
        raise InputError(
            f"{times.max():g} µs is too long: at this anisotropy the limit is {LONGEST_US / strength:g} µs"
        )
    lags, rng = math.ceil(steps.max()) + _SPARE_STEPS, np.random.default_rng(seed)
    unit = Anisotropy(*(weights / strength).tolist())
    trajectories = (
        _trajectories(each, unit, _STARTS + lags, rng) for each in powder_couplings(cells, directions)
    )
    products, squares = np.sum([_lagged_sums(totals, lags) for totals in trajectories], axis=0)
    curves = products / np.sqrt(squares * squares[0])
    return CubicSpline(np.arange(lags), curves, bc_type="clamped")(steps).T


def pulse_response(model: LatticeModel, phases: np.ndarray, cycles: int) -> np.ndarray:
    """Compute the fraction of its z magnetisation that the lattice keeps after blocks of pulses.

    Each of the model's samples is a random state, polarised along z and then against it. The response
    is the difference of their final magnetisations over that of their first. No two rows share a state, so
    their sampling errors are independent, like the noise of a measurement.

    Args:
        model: the lattice and the length of a cycle.
        phases: the phase of each block, as (rows, blocks) in radians.
        cycles: the number of cycles in each block.
    """
    rng, kept = np.random.default_rng([model.seed, *phases.shape, cycles]), np.zeros(len(phases))
    offset = _POLARISATION * SPIN_DEVIATION
    for couplings in powder_couplings(model.cells, model.samples):
        spins = np.tile(thermal_states(molecule_count(couplings), len(phases), rng), 2)
        spins[2] += np.repeat([offset, -offset], len(phases))
        for turn in np.diff(phases, prepend=0).T:
            turn_to(spins, np.tile(turn, 2))
            model.play(spins, couplings, cycles)
        along, against = spins[2].mean(axis=0).reshape(2, -1)
        kept += (along - against) / (2 * offset)
    return kept / model.samples


def _trajectories(
    couplings: np.ndarray, anisotropy: Anisotropy, steps: int, rng: np.random.Generator
) -> np.ndarray:
    """Evolve random states, and return their total spin at each time as (steps, 3, states)."""
    spins = thermal_states(molecule_count(couplings), _STATES_PER_DIRECTION, rng)
    totals = np.empty((steps, 3, _STATES_PER_DIRECTION))
    for step in range(steps):
        totals[step] = spins.sum(axis=1)
        evolve(spins, couplings, anisotropy, _STEP_US / 1e6, steps=2)
    return totals


def _lagged_sums(totals: np.ndarray, lags: int) -> np.ndarray:
    """Sum I(t) I(0) and I(t)² over all time origins and states, as (2, lags, 3)."""
    later = np.lib.stride_tricks.sliding_window_view(totals, _STARTS, axis=0)[:lags]
    return np.array([np.einsum("lasn,asn->la", later, later[0]), np.einsum("lasn,lasn->la", later, later)])


def _finite(values: ArrayLike, name: str) -> np.ndarray:
    """Return a list of finite numbers as an array, or raise `InputError`, which calls it `name`."""
    try:
        numbers = np.atleast_1d(np.asarray(values, float))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a list of numbers: {error}") from error
    if numbers.ndim != 1 or not np.isfinite(numbers).all():
        raise InputError(f"{name} must be one list of finite numbers")
    return numbers
