# The paper's tables, the verdicts on its claims, and the report.

from spinkernel.paper.claims.printed import STATED_KEYS
from spinkernel.paper.datasets import TASK_COMPONENTS


rule tables:
    input:
        expand("results/tables/{name}.csv", name=["table1", "table2", "trends", "claims"]),
        "results/tables/claims.json",


rule judge_claims:
    input:
        kernels=plan.paper.all_kernel_files(),
        regression=plan.paper.of_fits("regression", "scores"),
        classification=plan.paper.of_fits("classification", "scores"),
    output:
        table1="results/tables/table1.csv",
        table2="results/tables/table2.csv",
        trends="results/tables/trends.csv",
        claims="results/tables/claims.csv",
        evidence="results/tables/claims.json",
    log:
        "results/logs/judge_claims.log",
    conda:
        ENVIRONMENT
    params:
        places={kind: plan.paper.places(kind) for kind in TASK_COMPONENTS},
        penalty=plan.config.svm.penalty,
        stated={key: plan.config.at(key) for key in STATED_KEYS},
    script:
        "../../scripts/judge_claims.py"


rule write_report:
    input:
        claims=rules.judge_claims.output.evidence,
        figures=expand("results/figures/{name}.png", name=plan.paper.figures),
        tables=expand("results/tables/{name}.csv", name=["table1", "table2", "trends"]),
        own_tables=plan.own_data.sections,
        samples=plan.ingest.summary_sections,
        acquisitions=plan.ingest.acquisition_sections,
        studies=study_run.further_sections,
        kernels=plan.paper.all_kernel_files(),
    output:
        report="results/report.html",
        summary="results/summary.json",
    log:
        "results/logs/write_report.log",
    conda:
        ENVIRONMENT
    params:
        experiment=[
            place for kind in TASK_COMPONENTS for place in plan.paper.places(kind, plan.paper.experiment)
        ],
        config=plan.config,
        checksums=study_run.input_checksums,
    script:
        "../../scripts/write_report.py"
