# Which kernels are simulated, and what they cost.

from spinkernel.simulation.model import Model
from spinkernel.simulation.probes import FEWEST_DRAWS_FOR_AN_ERROR
from spinkernel.simulation.settings import couplings_from_settings

SIMULATION = config["simulation"]
SPIN_SYSTEM = {key: SIMULATION[key] for key in ("spins", "couplings")}
KERNEL_OPTIONS = {key: SIMULATION[key] for key in ("step", "state", "engine", "seed")}
COUPLINGS = couplings_from_settings(SIMULATION["couplings"], SIMULATION["spins"])
COUPLINGS_FILE = SIMULATION["couplings"]["file"] or []
OTHER_ENGINE = "spinkernel.engines." + {"native": "qulacs", "qulacs": "native"}[SIMULATION["engine"]]


def simulated_kernels(components):
    """The kernel file of each configured τ."""
    taus = sorted(float(tau) for tau in SIMULATION[f"taus_{components}d"])
    return {tau: f"results/kernels/simulated/D{components}_tau{tau}.npz" for tau in taus}


def simulation_cost(wildcards):
    model = Model.checked(COUPLINGS, tau=float(wildcards.tau), **KERNEL_OPTIONS)
    cost = model.cost(int(wildcards.components))
    return cost._replace(seconds=cost.seconds * (FEWEST_DRAWS_FOR_AN_ERROR if model.is_estimate else 1))


for simulated_components in (1, 2):
    for simulated_tau in simulated_kernels(simulated_components):
        Model.checked(COUPLINGS, tau=simulated_tau, **KERNEL_OPTIONS)
