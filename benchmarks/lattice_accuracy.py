"""The figures of docs/virtual-spectrometer.md on the lattice model. It takes about a minute."""

import itertools
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from spinkernel.config.virtual_spectrometer import LatticeSettings
from spinkernel.hamiltonian import DOUBLE_QUANTUM, orders, with_dipolar_share
from spinkernel.kernels.series import FourierKernel
from spinkernel.virtual.lattice_model import LatticeModel

sys.path.append(str(Path(__file__).parents[1] / "tests/virtual"))
from test_lattice_model import ANGLES, quantum_pair_gram

SETTINGS = LatticeSettings()
LINE = LatticeModel(60, SETTINGS.cells, SETTINGS.samples_1d, SETTINGS.step_us, SETTINGS.seed)
PLANE = replace(LINE, samples=SETTINGS.samples_2d)
INPUTS = np.random.default_rng(0).uniform(0, np.pi, (300, 2))


def grams(model, components):
    kernels = model.kernels(components, range(1, 7 if components == 1 else 4))
    return np.array([kernel(INPUTS[:, :components]) for kernel in kernels.values()])


def report(name, difference):
    print(
        f"{name}: {np.abs(difference).max():.4f} at worst, {np.sqrt(np.mean(difference**2)):.4f} RMS",
        flush=True,
    )


degrees = np.linspace(0, 90, 901)
for cycles, kernel in LINE.kernels(1, range(1, 7)).items():
    half_width = degrees[np.argmax(kernel(np.radians(degrees)[:, None], [[0]]) < 0.5)]
    tenth = kernel.coefficients[orders(len(kernel.coefficients)) == 10].item()
    print(f"N = {cycles}: half-width {half_width:.1f}°, intensity of order 10 {tenth:.4f}")

exact_growth = 2e-6**2 * 16 * 14.4539 * (2 * np.pi * 403) ** 2 / 5 / 2
intensities = replace(LINE, cycle_us=2, samples=60_000).kernels(1, [1])[1].coefficients
growth = intensities[orders(len(intensities)) == 2].item()
print(f"growth of order 2: {growth / exact_growth:.2f} of the exact value")

for anisotropy in (DOUBLE_QUANTUM, with_dipolar_share(0.4)):
    pair = itertools.repeat(3000 * (1 - np.eye(2))[None], 6000)
    series = replace(LINE, anisotropy=anisotropy).series(pair, 2, [3], np.random.default_rng(0))[3]
    exact = quantum_pair_gram(3000, anisotropy, 180e-6, ANGLES[:8])
    report(f"two molecules at {anisotropy}", FourierKernel(series)(ANGLES[:8]) - exact)

many = grams(replace(LINE, samples=8 * LINE.samples, seed=1), 1)
report("eight times the samples, 1-D", many - grams(LINE, 1))
report(
    "eight times the samples, 2-D",
    grams(replace(PLANE, samples=8 * PLANE.samples, seed=1), 2) - grams(PLANE, 2),
)
report("256 molecules", many - grams(replace(LINE, cells=4, samples=8000), 1))
for components, model in ((1, replace(LINE, samples=500)), (2, replace(PLANE, samples=40))):
    report(
        f"step_us: 5, {components}-D", grams(replace(model, step_us=5), components) - grams(model, components)
    )
