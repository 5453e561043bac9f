# Four studies of the questions that the paper leaves open.

from spinkernel.errors import InputError
from spinkernel.learning.datasets import CLASSIFICATION_TASKS, REGRESSION_TASKS
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.probes import FEWEST_DRAWS_FOR_AN_ERROR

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
    model = model_of(STUDY_SYSTEMS[wildcards.variant], wildcards.tau)
    cost = model.cost(int(wildcards.components))
    return cost._replace(seconds=cost.seconds * (FEWEST_DRAWS_FOR_AN_ERROR if model.is_estimate else 1))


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


use rule simulate_kernel as simulate_study_kernel with:
    output:
        kernel=STUDY_KERNEL,
    log:
        "results/logs/studies/kernel_{variant}_D{components}_tau{tau}.log",
    threads: threads_for(study_kernel_cost)
    resources:
        mem_mb=memory_for(study_kernel_cost),
        runtime=runtime_for(study_kernel_cost),
    params:
        settings=lambda wildcards: STUDY_SYSTEMS[wildcards.variant],
        unused_code=UNUSED_BY_NATIVE,


rule simulate_real_grams:
    input:
        couplings=COUPLINGS_FILE,
    output:
        grams="results/studies/grams/{dataset}.npz",
    log:
        "results/logs/studies/grams_{dataset}.log",
    conda:
        ENVIRONMENT
    threads: threads_for(real_grams_cost)
    resources:
        mem_mb=memory_for(real_grams_cost),
        runtime=runtime_for(real_grams_cost),
    params:
        settings=REAL_SYSTEM | {"taus": STUDY_TAUS},
        unused_code=UNUSED_BY_NATIVE,
    script:
        "../../scripts/simulate_real_grams.py"


rule compare_on_real_data:
    input:
        grams=rules.simulate_real_grams.output.grams,
    output:
        trials=f"{TRIALS}/gaussian_{{dataset}}.csv",
    log:
        "results/logs/studies/compare_on_{dataset}.log",
    wildcard_constraints:
        dataset="|".join(REAL_SHAPES),
    conda:
        ENVIRONMENT
    params:
        settings={"tuning": TUNING} | {key: REAL_DATA[key] for key in ("splits", "test_fraction")},
    script:
        "../../scripts/compare_on_real_data.py"


rule compare_on_paper_task:
    input:
        kernels=lambda wildcards: [
            study_kernel("exact", 1 if wildcards.dataset in REGRESSION_TASKS else 2, tau)
            for tau in STUDY_TAUS
        ],
    output:
        trials=f"{TRIALS}/gaussian_{{dataset}}.csv",
    log:
        "results/logs/studies/compare_on_{dataset}.log",
    wildcard_constraints:
        dataset="|".join(REGRESSION_TASKS + CLASSIFICATION_TASKS),
    conda:
        ENVIRONMENT
    params:
        settings=repeated_datasets,
    script:
        "../../scripts/compare_on_paper_task.py"


rule sweep_classification:
    input:
        kernel=study_kernel("exact", 2, "{tau}"),
    output:
        trials=f"{TRIALS}/sweep_tau{{tau}}.csv",
    log:
        "results/logs/studies/sweep_tau{tau}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: repeated_datasets(wildcards) | {"svm": SVM, "swap_test": SWAP_TEST},
    script:
        "../../scripts/sweep_classification.py"


rule fit_variants:
    input:
        kernels=lambda wildcards: [variant["path"] for variant in variants_of(wildcards.study)],
    output:
        trials=f"{TRIALS}/{{study}}.csv",
    log:
        "results/logs/studies/fit_{study}.log",
    wildcard_constraints:
        study="shortcuts|robustness",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: {
            "variants": list(variants_of(wildcards.study)),
            **{section: config[section] for section in ("datasets", "ridge", "svm")},
        },
    script:
        "../../scripts/fit_variants.py"


rule conclude_study:
    input:
        trials=lambda wildcards: STUDY_TRIALS[wildcards.study],
    output:
        section="results/studies/{study}.json",
        table="results/studies/{study}.csv",
        figures=multiext("results/studies/{study}", ".png", ".pdf"),
    log:
        "results/logs/studies/conclude_{study}.log",
    wildcard_constraints:
        study="|".join(STUDY_TRIALS),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/conclude_study.py"
