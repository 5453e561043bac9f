"""The estimate that refuses a coarse Trotter step, against the difference of the engines' two kernels."""

import argparse

import numpy as np

from spinkernel import InputError, SpinKernel
from spinkernel.config.simulation import SimulationSettings
from spinkernel.hamiltonian import dipolar_couplings, random_couplings
from spinkernel.simulation.spin_model import SpinModel
from spinkernel.simulation.trotter_error import StepLimit, trotter_error

LIMIT = SimulationSettings.max_step_error

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--cases", type=int, default=200)
options = parser.parse_args()
generator = np.random.default_rng(options.seed)


def couplings_of(kind, spins):
    """Scaled to a local field of 1."""
    if kind == "random":
        couplings = random_couplings(spins, generator.integers(10**6))
    else:
        sites = np.argwhere(np.ones((3, 3, 3) if kind == "cluster" else (1, 1, spins)))
        couplings = dipolar_couplings(
            generator.permutation(sites)[:spins] + generator.normal(0, 0.1, (spins, 3))
        )
    return couplings / np.sqrt(np.sum(couplings**2) / spins)


def is_refused(model, components):
    try:
        StepLimit(LIMIT, "step").check(model, components)
    except InputError:
        return True
    return False


results = []
for _ in range(options.cases):
    state, components = generator.choice(["pure", "thermal"]), int(generator.choice([1, 2, 6]))
    spins = int(generator.integers(3, 18 if state == "pure" else 13 if components == 1 else 10))
    spins = min(spins, 13) if components > 2 else spins
    couplings = couplings_of(generator.choice(["random", "cluster", "chain"]), spins)
    tau = 10 ** generator.uniform(-0.7, 1)
    step = tau / int(10 ** generator.uniform(0, 1.5))
    X = generator.uniform(-1.6, 1.6, (60, components)) * generator.uniform(0, 1, (60, 1))
    kernel = SpinKernel(couplings, tau, step, state, tolerance=0.02)
    model = SpinModel.checked(**kernel.get_params())
    real = np.abs(kernel(X) - kernel.set_params(step=None)(X)).max()
    results.append((real, trotter_error(model, components), is_refused(model, components)))

real, estimate, refused = np.array(results).T
ratios = (estimate / real)[real > LIMIT / 10]
print("Estimate / real error, at 0, 5, 50, 95 and 100%:", np.percentile(ratios, [0, 5, 50, 95, 100]).round(2))
print(f"Passed {np.sum(refused == 0)}, whose largest real error is {real[refused == 0].max():.3f}")
print(f"Refused {np.sum(refused == 1)}, whose smallest real error is {real[refused == 1].min():.3f}")
