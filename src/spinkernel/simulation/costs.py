"""Estimates of a simulation's time and memory, which are known before it starts."""

from typing import NamedTuple

from spinkernel.engines.effort import (
    FLOPS,
    RANDOM_COUPLING_RMS,
    SECONDS_PER_CALL,
    evolution_seconds,
    sweep_count,
)
from spinkernel.simulation.feature_blocks import BLOCK_BYTES
from spinkernel.simulation.probes import (
    DEFAULT_TOLERANCE,
    EXACT_SPINS,
    draw_count,
    probes_per_draw,
    single_precision_suffices,
)

# Python, NumPy and Numba's compiler.
_BASE_BYTES = 2**28


class Cost(NamedTuple):
    """The resources that a job is expected to need."""

    seconds: float
    """CPU time, to a factor of about three; less is spent where a dense matrix takes over."""
    bytes: float
    """Peak memory."""


def estimate_cost(
    *,
    spins: int,
    tau: float,
    step: float | None,
    state: str,
    components: int,
    samples: int = 0,
    engine: str = "native",
    coupling_rms: float = RANDOM_COUPLING_RMS,
    tolerance: float = DEFAULT_TOLERANCE,
    real: bool = True,
) -> Cost:
    """Estimate the cost of a kernel's series (one or two components) or of a Gram matrix (more).

    The time is the number of evolutions times `evolution_seconds`, plus the matrix products. The memory is
    the number of vectors that are held at once, plus the Gram matrix. Both are counted in real vectors, and
    `docs/kernel.md` tabulates the counts. Arguments that are not listed are those of `SpinKernel`.

    Args:
        components: the number of angles in a sample.
        samples: the number of rows of a square Gram matrix.
        coupling_rms: the size of the couplings, from `engines.effort.coupling_rms`.
        real: whether H is a multiple of Eq. 14, whose evolution is real.
    """
    length, sectors, reals_per_amplitude = 2.0 ** (spins - 1), spins // 2 + 1, 1 if real else 2
    draws = draw_count(spins, tolerance, components)
    thermal_probes = length if spins <= EXACT_SPINS else probes_per_draw(spins) * draws
    if components > 2:
        rows = 2 if state == "pure" else 4 * thermal_probes
        evolutions = samples * rows * (components - 1 if state == "pure" else 2 * components)
        sweeps = components * sweep_count(spins, tau, step, coupling_rms)
        if state == "thermal" and single_precision_suffices(spins, tolerance, sweeps):
            evolutions /= 2
        # Two kept blocks, the current one, its copies while it evolves, and the vectors that samples share.
        vectors = 3 + 6 * min(samples * rows, max(2, BLOCK_BYTES / (8 * length)))
        products = samples**2 * rows * length * 2 / FLOPS
    else:
        if state == "pure":
            evolutions, vectors = (1, 1) if components == 1 else (1 + sectors, 2 + 1.7 * sectors)
        else:
            evolutions = thermal_probes * sectors * (2 if components == 1 else 4 * sectors)
            vectors = 5 if components == 1 else 6 + 3.2 * sectors
        # A vector that starts in one sector takes half the work under Eq. 14, and a quarter of a complex one.
        evolutions, vectors, products = reals_per_amplitude**2 * evolutions, reals_per_amplitude * vectors, 0
    seconds_each = evolution_seconds(spins, tau, step, engine, coupling_rms)
    if engine == "qulacs":
        # Qulacs works on copies of the whole complex state.
        vectors += 20
    elif step is None:
        # The energies, and the work vectors for each vector that a thread has to itself.
        alone = state == "pure" and components == 1
        at_once = 1 if alone else min(vectors, 2 * sectors, max(1, SECONDS_PER_CALL / seconds_each))
        vectors += 1 + (3 if real else 8) * at_once
    return Cost(evolutions * seconds_each + products, _BASE_BYTES + 8 * length * vectors + 16 * samples**2)
