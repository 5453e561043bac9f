"""Known kernels, schedules for them, and the FIDs that a spectrometer would record."""

import itertools
from dataclasses import replace
from functools import reduce

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.ingest.projection.values import kernel_values
from spinkernel.ingest.quality.pooling import fit_kernel
from spinkernel.schedules.schedule import Schedule, write_schedule
from spinkernel.vendors.fids import Fids
from spinkernel.vendors.writing import write_fids


def spin_kernel(spins=5, tau=1.5, seed=0):
    """Eq. 11 by dense matrices, as a function of two arrays of degrees, row against row."""
    rng = np.random.default_rng(seed)
    x, y, z = (
        [
            reduce(np.kron, [pauli / 2 if at == spin else np.eye(2) for at in range(spins)])
            for spin in range(spins)
        ]
        for pauli in (np.array([[0, 1], [1, 0]]), np.array([[0, -1j], [1j, 0]]), np.diag([1, -1]))
    )
    pairs = itertools.combinations(range(spins), 2)
    energies, states = np.linalg.eigh(sum(rng.uniform(-1, 1) * (y[a] @ y[b] - x[a] @ x[b]) for a, b in pairs))
    step = (states * np.exp(-1j * tau * energies)) @ states.conj().T
    magnetisation = np.diag(sum(z))

    def feature(angles):
        operator = np.diag(magnetisation)
        # Eq. 11 is about U Iz U†, and U applies x₁ first.
        for angle in np.radians(angles):
            turn = np.exp(-1j * angle * magnetisation)
            stage = turn[:, None] * step * turn.conj()
            operator = stage @ operator @ stage.conj().T
        return operator

    def kernel(forward, backward):
        overlaps = [np.vdot(feature(a), feature(b)).real for a, b in zip(forward, backward, strict=True)]
        return np.array(overlaps) / np.sum(magnetisation**2)

    return kernel


def wave_kernel(weights):
    """A product of cosine series in each component, from {order: weight}. Order 2 makes it go negative."""

    def kernel(forward, backward):
        differences = np.radians(forward - backward)
        series = sum(weight * np.cos(order * differences) for order, weight in weights.items())
        return np.prod(series / sum(weights.values()), axis=1)

    return kernel


NEGATIVE = wave_kernel({0: 0.15, 2: 0.55, 4: 0.2, 6: 0.1})


def grid(components, step_deg):
    """Forward and backward angles that cover a period of each difference."""
    axis = np.arange(0, 180, step_deg)
    if components == 1:
        return axis[:, None], 0 * axis[:, None]
    inner, other, outer = np.reshape(np.meshgrid(axis, axis, axis), (3, -1))
    return np.column_stack([inner + outer, outer]), np.column_stack([other, 0 * other])


def scattered(components, rows, seed=0):
    return np.random.default_rng(seed).uniform(-90, 90, (2, rows, components))


def schedule_of(angles, cycles=1, *, seed=0, echo_every=16):
    """A reference, then the rows shuffled, with echoes between them and at the end."""
    rows = np.random.default_rng(seed).permutation(np.hstack(angles))
    rows = np.insert(rows, [0, *range(0, len(rows), echo_every), len(rows)], 0, axis=0)
    return Schedule(np.r_[0, np.full(len(rows) - 1, cycles)], *np.hsplit(rows, 2))


def record(kernel, schedule, *, seed=0, noise=0.002, drift=0.04, delay=0.0, points=128, virtual=False):
    """The echo loses a tenth with each cycle. `noise` is on each point, relative to the plain FID."""
    rng = np.random.default_rng(seed)
    values = kernel(schedule.forward_deg, schedule.backward_deg) * 0.9**schedule.cycles
    progress = np.linspace(0, 1, len(schedule))
    gain = 1 + drift * np.sin(4 * progress + rng.uniform(0, 7)) / 2
    phase = rng.uniform(0, 2 * np.pi) + 5 * drift * progress
    times = np.arange(points + int(delay)) - delay
    shape = np.exp(-((times / 12) ** 2) + 0.05j * times) * (1 + np.tanh(2 * times)) / 2
    data = np.outer(values * gain * np.exp(1j * phase), shape)
    data += noise * rng.standard_normal((*data.shape, 2)).view(complex)[..., 0]
    return Fids(1e6 * data, 4e-6, 400.281, 4, delay, virtual)


def write_acquisition(folder, fids, schedule, vendor="opencore"):
    write_fids(folder, fids, vendor)
    write_schedule(folder / "schedule.csv", schedule)
    return folder


def largest_error(kernel, truth):
    """At pairs of random angles, so off any grid."""
    left, right = scattered(kernel.components, 400, seed=99)
    right[:200] = left[:200] + right[:200] / 4
    return np.abs(np.diag(kernel(np.radians(left), np.radians(right))) - truth(left, right)).max()


SETTINGS = FitSettings()


def ingested(fids, schedule, folder="run"):
    return kernel_values(fids, schedule, folder, SETTINGS)


def acquire(kernel, schedule, folder="run", **recording):
    return ingested(record(kernel, schedule, **recording), schedule, folder)


def fitted(*acquisitions, cycles=1, **settings):
    return fit_kernel(list(acquisitions), cycles, replace(SETTINGS, **settings))
