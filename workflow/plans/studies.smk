# Which kernels and trials the studies need, and what they cost.

from spinkernel.errors import InputError
from spinkernel.paper.datasets import CLASSIFICATION_TASKS, REGRESSION_TASKS
from spinkernel.simulation.costs import Cost

STUDIES = config["studies"]
REAL_DATA, SWAP_TEST, ROBUSTNESS = (STUDIES[key] for key in ("real_data", "swap_test", "robustness"))
STUDY_TAUS = sorted(map(float, STUDIES["taus"]))
SWEEP_TAUS = sorted({*STUDY_TAUS, float(SWAP_TEST["tau"])})
STUDY_KERNEL = "results/studies/kernels/{variant}/D{components}_tau{tau}.npz"
TRIALS = "results/studies/trials"
PAPER_STEP = 0.001
# Rows and columns, to size the jobs without importing scikit-learn.
REAL_SHAPES = {"iris": (150, 4), "wine": (178, 13), "diabetes": (442, 10), "breast_cancer": (569, 30)}
REAL_SYSTEM = system_of(REAL_DATA["spins"]) | native_options("pure")

SHORTCUT_SYSTEMS = {
    "exact": SPIN_SYSTEM | native_options("pure"),
    "trotter": SPIN_SYSTEM | native_options("pure", SIMULATION["step"] or PAPER_STEP),
    "thermal": SPIN_SYSTEM | native_options("thermal"),
}
RANDOM_SYSTEMS = {
    f"spins{spins}_seed{seed}": {
        "spins": spins,
        "couplings": SIMULATION["couplings"] | {"kind": "random", "file": None, "seed": seed},
        **native_options("pure"),
    }
    for spins in sorted({*ROBUSTNESS["spins"], SIMULATION["spins"]})
    for seed in ROBUSTNESS["seeds"]
}
STUDY_SYSTEMS = SHORTCUT_SYSTEMS | RANDOM_SYSTEMS
STUDY_TRIALS = {
    "gaussian": expand(
        f"{TRIALS}/gaussian_{{dataset}}.csv",
        dataset=[*REGRESSION_TASKS, *CLASSIFICATION_TASKS, *REAL_DATA["datasets"]],
    ),
    "best_tau": expand(f"{TRIALS}/sweep_tau{{tau}}.csv", tau=SWEEP_TAUS),
    "swap_test": expand(f"{TRIALS}/sweep_tau{{tau}}.csv", tau=SWEEP_TAUS),
    "shortcuts": [f"{TRIALS}/shortcuts.csv"],
    "robustness": [f"{TRIALS}/robustness.csv"],
}


def study_sections():
    return expand("results/studies/{study}.json", study=STUDY_TRIALS)


def study_kernel(variant, components, tau):
    return STUDY_KERNEL.format(variant=variant, components=components, tau=tau)


def study_kernel_cost(wildcards):
    return model_of(STUDY_SYSTEMS[wildcards.variant], wildcards.tau).cost(int(wildcards.components))


def real_grams_cost(wildcards):
    rows, columns = REAL_SHAPES[wildcards.dataset]
    costs = [model_of(REAL_SYSTEM, tau).cost(columns, rows) for tau in STUDY_TAUS]
    return Cost(sum(cost.seconds for cost in costs), costs[-1].bytes)


def repeated_datasets(wildcards):
    """The settings of the paper's tasks, for a study that gives an interval over their draws."""
    if DATASETS["draws"] < 2:
        raise InputError("config.yaml: the studies' intervals need datasets.draws of 2 or more")
    return {"datasets": DATASETS, "tuning": TUNING}


def variants_of(study):
    """The kernels that a study fits the paper's tasks with, each with the labels of its rows."""
    if study == "robustness" and len(simulated_kernels(1)) < 2:
        raise InputError("config.yaml: the study of trends needs two values or more in simulation.taus_1d")
    times = [(components, tau) for components in (1, 2) for tau in simulated_kernels(components)]
    for name, system in (SHORTCUT_SYSTEMS if study == "shortcuts" else RANDOM_SYSTEMS).items():
        for components, tau in times:
            kernel = {"path": study_kernel(name, components, tau), "components": components, "tau": tau}
            kernel |= {"spins": system["spins"]}
            if study == "shortcuts":
                reference = study_kernel("exact", components, tau)
                yield kernel | {"variant": name, "step": system["kernel"]["step"], "reference": reference}
            elif system["spins"] in (ROBUSTNESS["spins"] if components == 1 else [SIMULATION["spins"]]):
                yield kernel | {"coupling_seed": system["couplings"]["seed"]}
