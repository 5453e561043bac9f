"""Seeded acquisitions with random faults, from formulas and dense matrices. Nothing here uses spinkernel.

Several faults are on purpose not of the form that the fit assumes: foreign signals that are no exponentials,
drift that is a random walk, odd orders in any phase, spectra of two widths, and coloured noise.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from itertools import combinations

import numpy as np

DWELL_US, CYCLES = 2.0, 3
TIMES_US = 6 + DWELL_US * np.arange(192)
Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Of forward and backward angles in degrees, row against row."""


@dataclass
class Recording:
    cycles: np.ndarray
    forward: np.ndarray
    backward: np.ndarray
    fids: np.ndarray
    """Fewer than the rows, if the run was stopped."""


@dataclass
class Experiment:
    components: int
    kernel: Kernel
    recordings: list[Recording] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was drawn."""
    good: bool = True
    """Finished, on both sides of the echo, fine and quiet enough, and without a probe background."""


def experiment(seed: int, components: int) -> Experiment:
    rng = np.random.default_rng([seed, components])
    drawn = Experiment(components, _one_component(rng) if components == 1 else _two_components(rng))
    height, noise = _between(rng, 0.08, 0.9), _between(rng, 0.0007, 0.004)
    # A row's noise is about that of one point over the root of 12, the points in the line.
    drawn.good = noise / np.sqrt(12) / height < 0.005
    runs = rng.choice([1, 2, 3], p=[0.75, 0.15, 0.1])
    for _ in range(runs):
        angles = _sweep(rng, drawn) if components == 1 else _scattered(rng, rng.integers(600, 1200) // runs)
        cycles = np.full(len(angles), CYCLES)
        cycles[[1, -2]], angles[[1, -2]] = 0, 0
        forward, backward = np.hsplit(angles, 2)
        values = np.where(cycles > 0, height * _played(rng, drawn, forward, backward, runs > 1), 1)
        fids = _received(rng, drawn, values, noise)
        if _happens(rng, drawn, 0.4, "stopped"):
            fids, drawn.good = fids[: int(len(fids) * rng.uniform(0.15, 1))], False
        drawn.recordings.append(Recording(cycles, forward, backward, fids))
    return drawn


def _between(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _happens(rng: np.random.Generator, drawn: Experiment, probability: float, name: str) -> bool:
    if happens := rng.random() < probability:
        drawn.notes.append(name)
    return happens


def _one_component(rng: np.random.Generator) -> Kernel:
    """Clusters of one size, of two, or of all sizes, or a few spins."""
    kind, size, orders = rng.integers(4), _between(rng, 4, 400), np.arange(-400, 401, 2)
    if kind == 3:
        return _dense_kernel(rng, 1)
    weights = np.exp(-(orders**2) / size)
    if kind == 1:
        weights += rng.uniform(0.3, 6) * np.exp(-(orders**2) / size * rng.uniform(3, 12))
    elif kind == 2:
        weights = np.exp(-2 * np.abs(orders) / np.sqrt(size))
    return lambda forward, backward: np.cos(np.radians(forward - backward) * orders) @ weights / weights.sum()


def _two_components(rng: np.random.Generator) -> Kernel:
    """A power of a kernel is one too, with higher orders."""
    base, power = _dense_kernel(rng, 2), rng.integers(1, 4)
    return lambda forward, backward: base(forward, backward) ** power


def _dense_kernel(rng: np.random.Generator, components: int, spins: int = 5) -> Kernel:
    raising = [
        reduce(np.kron, [[[0, 1], [0, 0]] if at == spin else np.eye(2) for at in range(spins)])
        for spin in range(spins)
    ]
    z = sum(np.diag(each @ each.T) - 0.5 for each in raising)
    flips = sum(rng.uniform(-0.5, 0.5) * one @ other for one, other in combinations(raising, 2))
    energies, states = np.linalg.eigh(flips + flips.T)
    step = (states * np.exp(-1j * rng.uniform(0.7, 3) / components * energies)) @ states.T

    def evolved(angles: np.ndarray) -> np.ndarray:
        operator = np.diag(z)
        for angle in np.radians(angles).T:
            stage = step * np.exp(-1j * angle[:, None, None] * (z[:, None] - z))
            operator = stage @ operator @ stage.conj().transpose(0, 2, 1)
        return operator

    return lambda forward, backward: (
        np.sum(evolved(forward) * evolved(backward).conj(), (1, 2)).real / (z @ z)
    )


def _sweep(rng: np.random.Generator, drawn: Experiment) -> np.ndarray:
    """Each begins with an echo and a place for a reference, and ends with the same."""
    kind = rng.choice(["shuffled", "in order", "360°", "random", "one side"], p=[0.4, 0.15, 0.2, 0.15, 0.1])
    points = rng.choice([32, 64, 128], p=[0.2, 0.6, 0.2])
    drawn.notes.append(f"{kind} {points}")
    start, span = {"in order": (0, 180), "360°": (0, 360), "one side": (0, 90)}.get(kind, (-90, 180))
    angles = start + np.arange(0, span, 180 / points)
    if kind == "random":
        angles = rng.uniform(-90, 90, points)
    fine = np.arange(0, 180, 180 / 1024)[:, None]
    spectrum = np.abs(np.fft.rfft(drawn.kernel(fine, 0 * fine))) / 512
    drawn.good &= kind != "one side" and spectrum[points // (4 if kind == "random" else 2) :].sum() < 0.002
    if kind not in ("in order", "360°"):
        angles = np.insert(rng.permutation(angles), np.arange(16, len(angles), 16), 0)
    return np.pad(angles[:, None], ((2, 2), (0, 1)))


def _scattered(rng: np.random.Generator, rows: int) -> np.ndarray:
    """A quarter of the rows lie near x = x′."""
    angles = rng.uniform(-90, 90, (rows, 4))
    angles[::4, 2:] = angles[::4, :2] + rng.normal(0, 12, angles[::4, :2].shape)
    return np.pad(np.insert(angles, np.arange(20, rows, 20), 0, axis=0), ((2, 2), (0, 0)))


def _played(
    rng: np.random.Generator, drawn: Experiment, forward: np.ndarray, backward: np.ndarray, pooled: bool
) -> np.ndarray:
    """What the pulses make of the kernel."""
    if _happens(rng, drawn, 0.5, "shift"):
        turns = rng.normal(0, 2.5, (2, drawn.components))
        forward, backward = forward - turns[0], backward - turns[1] * (drawn.components - 1)
    values = drawn.kernel(forward, backward)
    if pooled and _happens(rng, drawn, 0.3, "differs"):
        values *= np.maximum(np.abs(values), 1e-9) ** rng.uniform(-0.03, 0.03)
    if drawn.components == 1 and forward.max() > 270 and _happens(rng, drawn, 0.5, "odd orders"):
        for order in (1, 3):
            values += (
                rng.uniform(0, 0.05) / order * np.cos(order * np.radians(forward[:, 0]) + rng.normal(0, 0.3))
            )
    if _happens(rng, drawn, 0.2, "jitter"):
        values *= rng.normal(1, _between(rng, 0.001, 0.006), len(values))
    if _happens(rng, drawn, 0.35, "weak FIDs"):
        count = 1 + rng.poisson(len(values) / 150)
        values[rng.choice(len(values), count)] *= rng.choice([0, 0.5, 0.75, 0.9], count)
    return values


def _received(rng: np.random.Generator, drawn: Experiment, values: np.ndarray, noise: float) -> np.ndarray:
    """What the probe and the receiver make of the magnetisation."""
    rows = len(values)
    line = np.exp(-((TIMES_US / rng.uniform(45, 75)) ** 2)) * np.sinc(TIMES_US / rng.uniform(70, 300))
    fids = np.outer(values, line * np.exp(2j * np.pi * rng.normal(0, 4e-4) * TIMES_US))
    foreign = np.zeros(len(TIMES_US), complex)
    if _happens(rng, drawn, 0.4, "mobile"):
        foreign += _wave(rng, _between(rng, 0.003, 0.06), _between(rng, 150, 2000), rng.uniform(-2, 2))
    if _happens(rng, drawn, 0.3, "ring-down"):
        foreign += _wave(
            rng, _between(rng, 0.1, 2), rng.uniform(2, 6), rng.choice([-1, 1]) * rng.uniform(25, 120)
        )
    if _happens(rng, drawn, 0.1, "background"):
        foreign += _wave(rng, _between(rng, 0.002, 0.04), rng.uniform(8, 25), rng.normal(0, 1))
        drawn.good = False
    gain = np.ones(rows, complex)
    if _happens(rng, drawn, 0.7, "drift"):
        walks = np.cumsum(np.cumsum(rng.normal(size=(2, rows)), axis=1) + rng.normal(0, 3, (2, rows)), axis=1)
        walks /= np.ptp(walks, axis=1, keepdims=True)
        gain *= np.exp(_between(rng, 0.005, 0.1) * walks[0] + 1j * _between(rng, 0.02, 0.6) * walks[1])
    if _happens(rng, drawn, 0.2, "gain step"):
        gain[rng.integers(3, rows - 3) :] *= rng.choice([0.5, 0.8, 0.95, 1.1, 1.4, 2])
    # Mobile protons pass through the receiver's gain. What the electronics add need not.
    fids = fids * gain[:, None] + np.outer(gain if rng.random() < 0.5 else np.ones(rows), foreign)
    white = rng.normal(0, noise, (rows, len(TIMES_US) + 1, 2)) @ [1, 1j]
    fids += (white[:, 1:] + white[:, :-1]) / 2 if _happens(rng, drawn, 0.25, "filtered") else white[:, 1:]
    if _happens(rng, drawn, 0.3, "spikes"):
        for row in rng.choice(rows, 1 + rng.poisson(rows / 200)):
            fids[row, rng.integers(rng.choice([25, len(TIMES_US)]))] += _between(rng, 0.02, 10)
    return (fids + rng.normal(0, 0.01)) * np.exp(2j * np.pi * rng.random())


def _wave(rng: np.random.Generator, height: float, life_us: float, offset_khz: float) -> np.ndarray:
    """One in three decays as something between an exponential and a Gaussian."""
    power = rng.choice([1, 1, rng.uniform(1, 2)])
    phases = 2 * np.pi * (offset_khz / 1e3 * TIMES_US + rng.random())
    return height * np.exp(-((TIMES_US / life_us) ** power) + 1j * phases)
