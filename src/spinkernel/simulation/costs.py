"""Time and memory of a simulation, known before it starts."""

from typing import NamedTuple

from spinkernel.engines.effort import FLOPS, RANDOM_COUPLING_RMS, evolution_seconds
from spinkernel.simulation.feature_blocks import BLOCK_BYTES
from spinkernel.simulation.probes import DEFAULT_TOLERANCE, EXACT_SPINS, draw_count, probes_per_draw

# Python, NumPy and Numba's compiler.
_BASE_BYTES = 2**28


class Cost(NamedTuple):
    seconds: float
    """CPU time, to a factor of about three; less is spent where a dense matrix takes over."""
    bytes: float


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
) -> Cost:
    """For the series, where there are up to two components, and the Gram matrix of `samples`."""
    length, sectors = 2.0 ** (spins - 1), spins // 2 + 1
    thermal_probes = length if spins <= EXACT_SPINS else probes_per_draw(spins) * draw_count(spins, tolerance)
    if components > 2:
        rows = 2 if state == "pure" else 4 * thermal_probes
        evolutions = samples * rows * (components - 1 if state == "pure" else 2 * components)
        # Two kept blocks, the current one, its product with a matrix, and the vectors that all samples share.
        vectors = 3 + 5 * min(samples * rows, max(2, BLOCK_BYTES / (8 * length)))
        products = samples**2 * rows * length * 2 / FLOPS
    else:
        if state == "pure":
            evolutions, vectors = (1, 1) if components == 1 else (1 + sectors, 2 + 1.7 * sectors)
        else:
            evolutions = thermal_probes * sectors * (2 if components == 1 else 4 * sectors)
            vectors = 5 if components == 1 else 6 + 3.2 * sectors
        products = 0
    if engine == "qulacs":
        vectors += 20
    elif step is None:
        # The energies, and three work vectors for each vector that a thread has to itself.
        vectors += 4 if evolutions == 1 else 2 + 3 * min(vectors, 2 * sectors, 2**30 / length + 1)
    seconds = evolutions * evolution_seconds(spins, tau, step, engine, coupling_rms) + products
    return Cost(seconds, _BASE_BYTES + 8 * length * vectors + 16 * samples**2)
