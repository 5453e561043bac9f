# Simulated kernels, one job per τ.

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


rule simulation:
    input:
        *simulated_kernels(1).values(),
        *simulated_kernels(2).values(),
        "results/engine_check.json",


rule simulate_kernel:
    input:
        couplings=COUPLINGS_FILE,
    output:
        kernel="results/kernels/simulated/D{components}_tau{tau}.npz",
    log:
        "results/logs/simulate_kernel/D{components}_tau{tau}.log",
    conda:
        ENVIRONMENT
    threads: threads_for(simulation_cost)
    resources:
        mem_mb=memory_for(simulation_cost),
        runtime=runtime_for(simulation_cost),
    params:
        settings=SPIN_SYSTEM | {"kernel": KERNEL_OPTIONS},
        unused_code=[OTHER_ENGINE],
    script:
        "../../scripts/simulate_kernel.py"


rule check_engines:
    input:
        couplings=COUPLINGS_FILE,
    output:
        result="results/engine_check.json",
    log:
        "results/logs/check_engines.log",
    conda:
        ENVIRONMENT
    params:
        settings=SPIN_SYSTEM | {"engine_check": SIMULATION["engine_check"]},
    script:
        "../../scripts/check_engines.py"
