# The paper's tables, the verdicts on its claims, and the report.

from spinkernel.paper.claims.printed import STATED_KEYS
from spinkernel.paper.datasets import TASK_COMPONENTS


rule tables:
    input:
        expand("results/tables/{name}.csv", name=["table1", "table2", "trends", "claims"]),


rule judge_claims:
    input:
        kernels=plan.paper.all_kernel_files(),
        regression=expand(rules.fit_regression.output.scores, source=plan.paper.sources),
        classification=expand(rules.fit_classification.output.scores, source=plan.paper.sources),
    output:
        table1="results/tables/table1.csv",
        table2="results/tables/table2.csv",
        trends="results/tables/trends.csv",
        claims="results/tables/claims.csv",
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
        claims=rules.judge_claims.output.claims,
        figures=expand("results/figures/{name}.png", name=plan.paper.figures),
        tables=[rules.judge_claims.output.table1, rules.judge_claims.output.table2],
        trends=rules.judge_claims.output.trends,
        further=lambda wildcards: plan.own_data.sections + study_run.further_sections(wildcards),
        quality=plan.ingest.quality_sections,
        kernels=plan.paper.all_kernel_files(),
    output:
        report="results/report.html",
    log:
        "results/logs/write_report.log",
    conda:
        ENVIRONMENT
    params:
        source=plan.ingest.source,
        config=plan.config,
        checksums=study_run.input_checksums,
    script:
        "../../scripts/write_report.py"
