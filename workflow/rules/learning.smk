# Datasets, Gram matrices and fits: one job for each kind of task and source of kernels.

from dataclasses import asdict

from spinkernel.kernels.identity import Source
from spinkernel.planning.paper_plan import TASK_COMPONENTS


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
        settings=lambda wildcards: {
            key: asdict(plan.config.datasets)[key] for key in ("seed", "draws", wildcards.task_kind)
        },
    script:
        "../../scripts/draw_datasets.py"


rule assemble_grams:
    input:
        kernels=lambda wildcards: plan.paper.kernel_files(wildcards.task_kind, wildcards.source),
        draws=rules.draw_datasets.output.draws,
    output:
        grams="results/grams/{source}_{task_kind}.npz",
    log:
        "results/logs/learning/{source}_{task_kind}_grams.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: {"slots": plan.paper.places(wildcards.task_kind, wildcards.source)},
    script:
        "../../scripts/assemble_grams.py"


rule fit_regression:
    input:
        kernels=lambda wildcards: plan.paper.kernel_files("regression", wildcards.source),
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
        settings=lambda wildcards: {
            "slots": plan.paper.places("regression", wildcards.source),
            "ridge": asdict(plan.config.ridge),
            "half_range_deg": plan.config.datasets.regression.half_range_deg,
            "period_deg": plan.config.datasets.regression.period_deg,
        },
    script:
        "../../scripts/fit_regression.py"


rule fit_classification:
    input:
        kernels=lambda wildcards: plan.paper.kernel_files("classification", wildcards.source),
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
        settings=lambda wildcards: {
            "slots": plan.paper.places("classification", wildcards.source),
            "svm": asdict(plan.config.svm),
            "half_range_deg": plan.config.datasets.classification.half_range_deg,
        },
    script:
        "../../scripts/fit_classification.py"
