# From acquisitions, measured or virtual, to kernels and quality pages.

from spinkernel.planning.ingest_plan import ACQUISITION, KERNELS_SECTION, QUALITY


rule ingest:
    input:
        plan.ingest.results,


rule ingest_acquisition:
    input:
        files=lambda wildcards: plan.ingest.entry(wildcards).files,
    output:
        acquisition=ACQUISITION,
    log:
        "results/logs/ingest_acquisition/{acquisition}.log",
    conda:
        ENVIRONMENT
    params:
        entry=plan.ingest.entry,
        settings=plan.ingest.fit_settings,
    script:
        "../../scripts/ingest_acquisition.py"


rule fit_kernel:
    input:
        acquisitions=plan.ingest.pool,
    output:
        kernel=f"{plan.ingest.source.folder}/{{kernel}}.npz",
    log:
        "results/logs/fit_kernel/{kernel}.log",
    wildcard_constraints:
        kernel=plan.ingest.source.name_pattern,
    conda:
        ENVIRONMENT
    params:
        kernel=plan.ingest.kernel,
        settings=plan.ingest.fit_settings,
    script:
        "../../scripts/fit_kernel.py"


rule draw_quality_page:
    input:
        acquisition=ACQUISITION,
    output:
        figure=f"{QUALITY}.png",
        table=f"{QUALITY}.csv",
        section=f"{QUALITY}.json",
        page=f"{QUALITY}.html",
    log:
        "results/logs/draw_quality_page/{acquisition}.log",
    conda:
        ENVIRONMENT
    params:
        settings=plan.ingest.fit_settings,
    script:
        "../../scripts/draw_quality_page.py"


rule list_kernel_states:
    input:
        kernels=plan.ingest.kernel_files,
    output:
        table="results/quality/kernels.csv",
        residuals="results/quality/residuals.csv",
        section=KERNELS_SECTION,
        page="results/quality/kernels.html",
    log:
        "results/logs/list_kernel_states.log",
    conda:
        ENVIRONMENT
    params:
        settings={"source": plan.ingest.source, "notes": plan.ingest.notes},
    script:
        "../../scripts/list_kernel_states.py"
