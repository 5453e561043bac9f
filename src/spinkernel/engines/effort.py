"""How long one evolution takes, roughly: enough to size jobs and to choose between methods."""

import math

import numpy as np

from spinkernel.hamiltonian import Anisotropy

RANDOM_COUPLING_RMS = 3**-0.5
FLOPS = 4e10
"""Of a matrix product on one core."""
SECONDS_PER_CALL = 4.0
"""An engine is handed this much work at a time, for the progress bar."""

# A Chebyshev series is cut into steps of about this many terms, so that a long one shows progress.
_TERMS_PER_STEP = 2000


def coupling_rms(couplings: np.ndarray, anisotropy: Anisotropy) -> float:
    """Of the couplings with which Eq. 14 would have the same norm."""
    pairs = couplings[np.triu_indices(len(couplings), 1)]
    return float(np.sqrt(np.mean(pairs**2))) * sum(map(abs, anisotropy)) / 2


def trotter_steps(tau: float, step: float) -> int:
    """Steps shrink to fit τ, so that the evolution always lasts exactly τ."""
    # 0.07 / 0.01 is a hair above 7.
    return math.ceil(tau / step * (1 - 1e-12))


def step_count(spins: int, tau: float, step: float | None, coupling_rms: float) -> int:
    if step is None:
        return math.ceil(phase_bound(spins, tau, coupling_rms) / _TERMS_PER_STEP)
    return trotter_steps(tau, step)


def sweep_count(spins: int, tau: float, step: float | None, coupling_rms: float) -> float:
    """Trotter steps, or terms of the Chebyshev series."""
    if step is not None:
        return trotter_steps(tau, step)
    bound = phase_bound(spins, tau, coupling_rms)
    return bound + 10 * bound ** (1 / 3) + 3


def evolution_seconds(spins: int, tau: float, step: float | None, engine: str, coupling_rms: float) -> float:
    """CPU time for one real vector, on a current server core."""
    if step is None:
        # The work vectors leave the second cache, and then the third.
        per_entry = 1e-9 if spins < 17 else 2.5e-9 if spins < 22 else 4.5e-9
    else:
        per_entry = math.comb(spins, 2) * (6e-9 if engine == "qulacs" else 4e-11)
    return sweep_count(spins, tau, step, coupling_rms) * 2.0 ** (spins - 1) * per_entry


def phase_bound(spins: int, tau: float, coupling_rms: float) -> float:
    """‖H‖τ, from the ground-state energy of a spin glass."""
    return 0.33 * spins**1.5 * coupling_rms * tau
