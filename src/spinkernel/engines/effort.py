"""A rough cost model of one evolution, good enough to size jobs and to choose between methods.

`tau` and `step` are those of `SpinKernel`, so a `step` of None means exact evolution.
"""

import math

import numpy as np

from spinkernel.hamiltonian import Anisotropy

RANDOM_COUPLING_RMS = 3**-0.5
"""The root mean square of the paper's couplings, which are uniform on [−1, 1]."""
FLOPS = 4e10
"""Floating-point operations a second in a matrix product on one core."""
SECONDS_PER_CALL = 4.0
"""An engine is handed this much work at a time, for the progress bar."""

# A Chebyshev series is split into steps of about this many terms, so that a long one shows progress.
_TERMS_PER_STEP = 2000


def coupling_rms(couplings: np.ndarray, anisotropy: Anisotropy) -> float:
    """Return the root mean square coupling, times (|ξx| + |ξy| + |ξz|) / 2, which is 1 for Eq. 14."""
    pairs = couplings[np.triu_indices(len(couplings), 1)]
    return float(np.sqrt(np.mean(pairs**2))) * sum(map(abs, anisotropy)) / 2


def trotter_steps(tau: float, step: float) -> int:
    """Return ⌈τ / step⌉. The steps are shortened to fit, so that the evolution lasts exactly τ."""
    # 0.07 / 0.01 is slightly above 7 in floating point.
    return math.ceil(tau / step * (1 - 1e-12))


def step_count(spins: int, tau: float, step: float | None, coupling_rms: float) -> int:
    """Count the equal steps into which τ is divided: Trotter steps, or separate Chebyshev series."""
    if step is None:
        return math.ceil(phase_bound(spins, tau, coupling_rms) / _TERMS_PER_STEP)
    return trotter_steps(tau, step)


def sweep_count(spins: int, tau: float, step: float | None, coupling_rms: float) -> float:
    """Count the passes over a vector in one evolution: Trotter steps, or Chebyshev terms.

    A Chebyshev series for ‖H‖τ = b converges after about b + 10 ∛b terms.
    """
    if step is not None:
        return trotter_steps(tau, step)
    bound = phase_bound(spins, tau, coupling_rms)
    return bound + 10 * bound ** (1 / 3) + 3


def evolution_seconds(spins: int, tau: float, step: float | None, engine: str, coupling_rms: float) -> float:
    """Estimate the CPU time to evolve one real vector, from timings on a current server core."""
    if step is None:
        # The work vectors leave the second cache, and then the third.
        per_entry = 1e-9 if spins < 17 else 2.5e-9 if spins < 22 else 4.5e-9
    else:
        # Seconds per amplitude and gate, with one gate for each pair of spins.
        per_entry = math.comb(spins, 2) * (6e-9 if engine == "qulacs" else 4e-11)
    return sweep_count(spins, tau, step, coupling_rms) * 2.0 ** (spins - 1) * per_entry


def phase_bound(spins: int, tau: float, coupling_rms: float) -> float:
    """Estimate ‖H‖τ in radians, from the ground-state energy of a spin glass, which grows as n^1.5."""
    # The factor gives about the half-width of the spectrum of Eq. 14 for random couplings.
    return 0.33 * spins**1.5 * coupling_rms * tau
