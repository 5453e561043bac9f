# Which kernels are simulated, and what they cost.

from spinkernel.simulation.spin_model import SpinModel
from spinkernel.simulation.settings import couplings_from_settings

SIMULATION = config["simulation"]
SPIN_SYSTEM = {key: SIMULATION[key] for key in ("spins", "couplings")}
KERNEL_OPTIONS = {key: SIMULATION[key] for key in ("step", "state", "engine", "seed")}
PAPER_SYSTEM = SPIN_SYSTEM | {"kernel": KERNEL_OPTIONS}
COUPLINGS_FILE = users_file(SIMULATION["couplings"]["file"])
OTHER_ENGINE = "spinkernel.engines." + {"native": "qulacs", "qulacs": "native"}[SIMULATION["engine"]]


def simulated_kernels(components):
    """The kernel file of each configured τ."""
    taus = sorted(float(tau) for tau in SIMULATION[f"taus_{components}d"])
    return {tau: f"results/kernels/simulated/D{components}_tau{tau}.npz" for tau in taus}


def model_of(system, tau):
    couplings = couplings_from_settings(system["couplings"], system["spins"])
    return SpinModel.checked(couplings, tau=float(tau), **system["kernel"])


def simulation_cost(wildcards):
    return model_of(PAPER_SYSTEM, wildcards.tau).file_cost(int(wildcards.components))


# Settings that give no kernel are refused before any job starts.
model_of(PAPER_SYSTEM, max(SIMULATION["taus_1d"] + SIMULATION["taus_2d"]))
