import numpy as np
from scipy.integrate import solve_ivp

from spinkernel import SpinKernel, random_couplings
from spinkernel.virtual.tops import TopsKernel

ANGLES = np.random.default_rng(0).uniform(0, np.pi, (12, 3))


def test_at_short_times_the_tops_give_the_quantum_kernel():
    couplings = random_couplings(6)
    quantum = SpinKernel(couplings, 0.2, state="thermal")(ANGLES)
    classical = TopsKernel(couplings, 0.2, states=20_000)(ANGLES, ANGLES)
    assert quantum.min() < 0.7
    np.testing.assert_allclose(classical, quantum, atol=0.03)


def test_the_features_follow_the_equations_of_motion():
    couplings, states = random_couplings(4), 30
    spins = np.random.default_rng(5).normal(size=(3, 4, states))
    spins *= np.sqrt(3 / 4) / np.linalg.norm(spins, axis=0)

    def torque(_, flat, phase):
        cos, sin = np.cos(2 * phase), np.sin(2 * phase)
        rotated_anisotropy = np.array([[-cos, -sin, 0], [-sin, cos, 0], [0, 0, 0]])
        vectors = flat.reshape(3, 4, states)
        field = np.einsum("ab,ij,bjs->ais", rotated_anisotropy, couplings, vectors)
        return np.cross(field, vectors, axis=0).ravel()

    for phase in ANGLES[0, ::-1]:
        spins = solve_ivp(torque, (0, 1.5), spins.ravel(), args=(phase,), rtol=1e-7).y[:, -1]
    exact = spins.reshape(3, 4, states)[2].sum(axis=0)
    forwards, backwards = TopsKernel(couplings, 1.5, states, seed=5).features(
        np.array([ANGLES[0], ANGLES[0, ::-1]])
    )
    assert forwards @ exact / np.linalg.norm(exact) > 0.995
    assert backwards @ exact / np.linalg.norm(exact) < 0.9
