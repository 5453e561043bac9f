# The paper's learning tasks: datasets → Gram matrices → fits.
# {kind} is regression (kernels of one component) or classification (of two).
# {source} is where the kernels come from: simulated, measured, virtual or published.
# kernel_files(), from common.smk, gives results/kernels/{source}/{kernel}.npz for the kernels that have data.

KINDS = ["regression", "classification"]


rule learning:
    """Fit the paper's tasks with every kernel."""
    input:
        expand("results/fits/{source}_{kind}.csv", source=plan.paper.sources, kind=KINDS),
        "results/fits/published_regression.csv",


rule generate_datasets:
    """Draw the training, evaluation and held-out points of each task of one kind, once for each seed."""
    input:
        marker=RUN_MARKER,
    output:
        datasets="results/datasets/{kind}.npz",
    log:
        "results/logs/generate_datasets/{kind}.log",
    wildcard_constraints:
        kind="regression|classification",
    localrule: True
    params:
        **tracked(
            "generate_datasets",
            settings=lambda wildcards: plan.config.datasets.for_kind(wildcards.kind),
        ),
    script:
        "../../scripts/generate_datasets.py"


rule assemble_grams:
    """Evaluate each kernel of one source on every draw of the datasets."""
    input:
        marker=RUN_MARKER,
        datasets="results/datasets/{kind}.npz",
        kernels=lambda wildcards: kernel_files(plan.paper.kernels(wildcards.kind, wildcards.source)),
    output:
        grams="results/grams/{source}_{kind}.npz",
    log:
        "results/logs/assemble_grams/{source}_{kind}.log",
    wildcard_constraints:
        source="simulated|measured|virtual|published",
        kind="regression|classification",
    localrule: True
    params:
        **tracked(
            "assemble_grams",
            kernels=lambda wildcards: plan.paper.kernels(wildcards.kind, wildcards.source),
        ),
    script:
        "../../scripts/assemble_grams.py"


rule fit_regression:
    """Fit kernel ridge regression to each Gram matrix, and score it."""
    input:
        marker=RUN_MARKER,
        datasets="results/datasets/regression.npz",
        grams="results/grams/{source}_regression.npz",
    output:
        scores="results/fits/{source}_regression.csv",
        curves="results/fits/{source}_regression.npz",
    log:
        "results/logs/fit_regression/{source}.log",
    wildcard_constraints:
        source="simulated|measured|virtual|published",
    localrule: True
    params:
        **tracked(
            "fit_regression",
            ridge=plan.config.ridge,
        ),
    script:
        "../../scripts/fit_regression.py"


rule fit_svm:
    """Fit a support vector machine to each Gram matrix at each C, and score it."""
    input:
        marker=RUN_MARKER,
        datasets="results/datasets/classification.npz",
        grams="results/grams/{source}_classification.npz",
    output:
        scores="results/fits/{source}_classification.csv",
        maps="results/fits/{source}_classification.npz",
    log:
        "results/logs/fit_svm/{source}.log",
    wildcard_constraints:
        source="simulated|measured|virtual",
    # It leads the longest chain of jobs that is left.
    priority: 1
    localrule: True
    params:
        **tracked(
            "fit_svm",
            svm=plan.config.svm,
        ),
    script:
        "../../scripts/fit_svm.py"
