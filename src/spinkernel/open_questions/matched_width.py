"""The thermal kernel that is as wide as a pure one, to show how much of their difference is time scale."""

import math

from spinkernel.hamiltonian import PERIOD_DEG
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper.claims.shapes import width_deg
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.spin_system import SpinSystem

# As a share of how far the width has fallen from the period.
_CLOSE_ENOUGH = 0.005
_MOST_TRIES = 6
# A small system's width stops falling, and then no τ matches. The search must not run away after one.
_LARGEST_FACTOR = 1.5


def matched_kernel(pure: FourierKernel, thermal: SpinSystem) -> FourierKernel:
    """For one component, by secants in log τ. Where no τ matches, the nearest that was tried."""
    wanted = PERIOD_DEG - width_deg(pure)
    # At short times the pure kernel of n spins falls n/4 times as fast in τ² as the thermal one.
    tau, slope = pure.settings["tau"] * math.sqrt(thermal.spins) / 2, 2.0
    tried: list[tuple[float, float, FourierKernel]] = []
    for _ in range(_MOST_TRIES):
        kernel = spin_kernel(thermal, tau).series(1)
        fallen = PERIOD_DEG - width_deg(kernel)
        if min(fallen, wanted) <= 0 or abs(miss := math.log(fallen / wanted)) < _CLOSE_ENOUGH:
            return kernel
        if tried:
            slope = (miss - tried[-1][1]) / math.log(tau / tried[-1][0])
        tried.append((tau, miss, kernel))
        if slope <= 0:
            break
        limit = math.log(_LARGEST_FACTOR)
        tau *= math.exp(min(max(-miss / slope, -limit), limit))
    return min(tried, key=lambda each: abs(each[1]))[2]
