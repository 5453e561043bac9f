"""Check the native engine against Qulacs."""

import numpy as np

from spinkernel.engines.propagator import Propagator
from spinkernel.engines.sectors import zeros

LIMIT = 1e-10


class EnginesDifferError(RuntimeError):
    """The two engines gave different states, so at least one of them is faulty on this machine."""


def compare_engines(couplings: np.ndarray, step: float, steps: int) -> dict[str, float]:
    """Evolve one random unit vector by `steps` Trotter steps of length `step` on both engines.

    A random vector tests every amplitude, which |0⟩ after a few steps would not.

    Returns:
        `spins` and `steps`; `moved`, the distance of the result from the start; `difference`, the distance
            between the two results; and `limit`, the largest difference that passes.

    Raises:
        EnginesDifferError: if the difference is above the limit.
    """
    start = np.random.default_rng(0).normal(size=1 << len(couplings) - 1)
    start /= np.linalg.norm(start)
    native, qulacs = states = zeros(2, len(start))
    states[:] = start
    for engine, state in (("native", native), ("qulacs", qulacs)):
        Propagator(couplings, steps * step, step, engine).forward(state[None], 0)
    difference = float(np.linalg.norm(native - qulacs))
    if not difference <= LIMIT:
        raise EnginesDifferError(
            f"the native engine and Qulacs differ by {difference:.3g}; the limit is {LIMIT}"
        )
    moved = float(np.linalg.norm(native - start))
    return {"spins": len(couplings), "steps": steps, "moved": moved, "difference": difference, "limit": LIMIT}
