# The paper's tables, the verdicts on its claims, and the report.


include: "../plans/report.smk"


rule tables:
    input:
        expand("results/tables/{name}.csv", name=["table1", "table2", "trends", "claims"]),


rule judge_claims:
    input:
        kernels=ALL_KERNELS,
        regression=expand(rules.fit_regression.output.scores, source=SOURCES),
        classification=expand(rules.fit_classification.output.scores, source=SOURCES),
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
        settings={
            "slots": {kind: kernel_slots(kind, *SOURCES) for kind in TASK_COMPONENTS},
            "penalty": SVM["penalty"],
            "stated": {key: setting_at(config, key) for key in STATED_KEYS},
        },
    script:
        "../../scripts/judge_claims.py"


rule write_report:
    input:
        claims=rules.judge_claims.output.claims,
        figures=expand("results/figures/{name}.png", name=PAPER_FIGURES),
        tables=[rules.judge_claims.output.table1, rules.judge_claims.output.table2],
        trends=rules.judge_claims.output.trends,
        further=further_sections,
        quality=quality_pages(),
        kernels=ALL_KERNELS,
    output:
        report="results/report.html",
    log:
        "results/logs/write_report.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: {
            "source": EXPERIMENT_SOURCE,
            "config": config,
            # Those that decide re-runs, so that a long campaign's raw data is not read again.
            "checksums": {path: origin(path) for path in USERS_FILES},
        },
    script:
        "../../scripts/write_report.py"
