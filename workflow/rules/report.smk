# The paper's tables, the verdicts on its claims, and the report.

from spinkernel.paper.claims.departures import StatedSettings

# The tables of the report, each with the name of its caption in workflow/report/.
TABLES = {
    "table1": "hinge_losses",
    "table2": "hinge_losses",
    "trends": "trends",
    "published_kernels": "published_kernels",
    "published_aliasing": "published_aliasing",
}
LOSS_TABLE_SOURCES = {"table1": plan.paper.experiment, "table2": "simulated"}
JUDGED_SOURCES = ["simulated", "published", plan.paper.experiment]
JUDGED_KERNELS = [kernel for kind in KINDS for kernel in plan.paper.kernels(kind, *JUDGED_SOURCES)]


rule tables:
    """Make the paper's tables and the table of verdicts."""
    input:
        expand("results/tables/{name}.csv", name=[*TABLES, "claims"]),
        "results/tables/claims.json",


rule tabulate_hinge_losses:
    """Write Table 1 or 2: our hinge losses beside the paper's."""
    input:
        marker=RUN_MARKER,
        kernels=lambda wildcards: kernel_files(
            plan.paper.kernels("classification", LOSS_TABLE_SOURCES[wildcards.name])
        ),
        scores=lambda wildcards: f"results/fits/{LOSS_TABLE_SOURCES[wildcards.name]}_classification.csv",
    output:
        table=report(
            "results/tables/{name}.csv", caption="../report/hinge_losses.rst", category="The paper's tables"
        ),
    log:
        "results/logs/tabulate_hinge_losses/{name}.log",
    wildcard_constraints:
        name="table1|table2",
    localrule: True
    params:
        **tracked(
            "tabulate_hinge_losses",
            kernels=lambda wildcards: plan.paper.kernels(
                "classification", LOSS_TABLE_SOURCES[wildcards.name]
            ),
            penalty=plan.config.svm.penalty,
            experiment=lambda wildcards: LOSS_TABLE_SOURCES[wildcards.name],
        ),
    script:
        "../../scripts/tabulate_hinge_losses.py"


rule judge_claims:
    """Count the trends over the draws, and give each of the paper's claims a verdict."""
    input:
        marker=RUN_MARKER,
        kernels=kernel_files(JUDGED_KERNELS),
        regression=expand("results/fits/{source}_regression.csv", source=JUDGED_SOURCES),
        classification=expand("results/fits/{source}_classification.csv", source=plan.paper.sources),
        aliasing="results/tables/published_aliasing.csv",
    output:
        trends=report("results/tables/trends.csv", caption="../report/trends.rst", category="Verdicts"),
        claims=report("results/tables/claims.csv", caption="../report/claims.rst", category="Verdicts"),
        evidence="results/tables/claims.json",
    log:
        "results/logs/judge_claims.log",
    localrule: True
    params:
        **tracked(
            "judge_claims",
            kernels=JUDGED_KERNELS,
            stated=StatedSettings.of(plan.config),
        ),
    script:
        "../../scripts/judge_claims.py"


rule write_report:
    """Put the verdicts, figures, tables and quality pages on one page."""
    input:
        marker=RUN_MARKER,
        claims="results/tables/claims.json",
        figures=expand("results/figures/{name}.png", name=list(FIGURES)),
        tables=expand("results/tables/{name}.csv", name=list(TABLES)),
        captions=[f"{PROJECT}/workflow/report/{name}.rst" for name in (FIGURES | TABLES).values()],
        own_tables=plan.own_data.sections,
        samples=plan.ingest.summary_sections,
        acquisitions=plan.ingest.acquisition_sections,
        studies=studies_in_report,
        kernels=kernel_files(JUDGED_KERNELS),
    output:
        report="results/report.html",
        summary="results/summary.json",
    log:
        "results/logs/write_report.log",
    localrule: True
    params:
        **tracked(
            "write_report",
            experiment=[
                kernel for kind in KINDS for kernel in plan.paper.kernels(kind, plan.paper.experiment)
            ],
            config=plan.config,
            checksums=input_checksums,
        ),
    script:
        "../../scripts/write_report.py"
