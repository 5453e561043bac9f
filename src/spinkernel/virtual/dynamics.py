"""Classical spins under Eq. 14. A batch of states is a float32 array (3, states, molecules) of x, y and z."""

import numpy as np

# This many spins of a batch stay in the processor's cache through all their steps.
_SPINS_AT_ONCE = 2**14


def at_phases(spins: np.ndarray, points: int) -> np.ndarray:
    """Each state as pulses see it whose phases divide 180° into `points`. The phase is the slower index."""
    phases = np.pi / points * np.arange(points, dtype=np.float32)[:, None, None]
    cos, sin = np.cos(phases), np.sin(phases)
    x, y, z = spins
    turned = np.stack(np.broadcast_arrays(x * cos + y * sin, y * cos - x * sin, z))
    return turned.reshape(3, -1, spins.shape[-1])


def evolve(spins: np.ndarray, couplings: np.ndarray, duration: float, steps: int) -> None:
    """In place, to second order in the step.

    Under the yy terms alone every y is constant, so each spin turns about y at a constant rate. Likewise xx.
    """
    whole_step = (couplings * (duration / steps)).astype(np.float32)
    half_step = whole_step / 2
    chunk = max(16, _SPINS_AT_ONCE // len(couplings))
    for start in range(0, spins.shape[1], chunk):
        x, y, z = spins[:, start : start + chunk]
        _turn(x, z, y @ half_step)
        for steps_left in reversed(range(steps)):
            _turn(y, z, x @ whole_step)
            _turn(x, z, y @ (whole_step if steps_left else half_step))


def _turn(transverse: np.ndarray, z: np.ndarray, angles: np.ndarray) -> None:
    cos = np.cos(angles)
    sin = np.sin(angles, out=angles)
    from_z = z * sin
    sin *= transverse
    z *= cos
    z -= sin
    transverse *= cos
    transverse += from_z
