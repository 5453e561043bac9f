# Datasets, Gram matrices and fits: one job for each kind of task and source of kernels.

from spinkernel.kernels.identity import Source
from spinkernel.paper.datasets import TASK_COMPONENTS
from spinkernel.planning.paper_plan import settings_of_kind


wildcard_constraints:
    source="|".join(Source),
    task_kind="|".join(TASK_COMPONENTS),


rule learning:
    input:
        expand("results/fits/{source}_{task_kind}.csv", source=plan.paper.sources, task_kind=TASK_COMPONENTS),


rule draw_datasets:
    output:
        draws="results/datasets/{task_kind}.npz",
    log:
        "results/logs/learning/draw_{task_kind}.log",
    conda:
        ENVIRONMENT
    params:
        datasets=lambda wildcards: settings_of_kind(plan.config.datasets, wildcards.task_kind),
    script:
        "../../scripts/draw_datasets.py"


rule assemble_grams:
    input:
        kernels=lambda wildcards: plan.paper.kernel_files(wildcards.task_kind, Source(wildcards.source)),
        draws=rules.draw_datasets.output.draws,
    output:
        grams="results/grams/{source}_{task_kind}.npz",
    log:
        "results/logs/learning/{source}_{task_kind}_grams.log",
    conda:
        ENVIRONMENT
    params:
        places=lambda wildcards: plan.paper.places(wildcards.task_kind, Source(wildcards.source)),
    script:
        "../../scripts/assemble_grams.py"


rule fit_regression:
    input:
        kernels=lambda wildcards: plan.paper.kernel_files("regression", Source(wildcards.source)),
        draws="results/datasets/regression.npz",
        grams="results/grams/{source}_regression.npz",
    output:
        scores="results/fits/{source}_regression.csv",
        curves="results/fits/{source}_regression.npz",
    log:
        "results/logs/learning/{source}_regression.log",
    conda:
        ENVIRONMENT
    params:
        places=lambda wildcards: plan.paper.places("regression", Source(wildcards.source)),
        tasks=plan.config.datasets.regression,
        ridge=plan.config.ridge,
    script:
        "../../scripts/fit_regression.py"


rule fit_classification:
    input:
        kernels=lambda wildcards: plan.paper.kernel_files("classification", Source(wildcards.source)),
        draws="results/datasets/classification.npz",
        grams="results/grams/{source}_classification.npz",
    output:
        scores="results/fits/{source}_classification.csv",
        maps="results/fits/{source}_classification.npz",
    log:
        "results/logs/learning/{source}_classification.log",
    conda:
        ENVIRONMENT
    params:
        places=lambda wildcards: plan.paper.places("classification", Source(wildcards.source)),
        tasks=plan.config.datasets.classification,
        svm=plan.config.svm,
    script:
        "../../scripts/fit_classification.py"
