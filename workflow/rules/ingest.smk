# From acquisitions, measured or virtual, to kernels and quality pages.


include: "../plans/ingest.smk"


rule ingest:
    input:
        quality_pages(),


rule ingest_acquisition:
    input:
        files=lambda wildcards: ACQUISITIONS[wildcards.acquisition].files,
    output:
        acquisition=ACQUISITION,
    log:
        "results/logs/ingest_acquisition/{acquisition}.log",
    conda:
        ENVIRONMENT
    params:
        settings=ingest_settings,
    script:
        "../../scripts/ingest_acquisition.py"


rule fit_kernel:
    input:
        acquisitions=lambda wildcards: POOLS[int(wildcards.components), int(wildcards.cycles)],
    output:
        kernel=FITTED_KERNEL,
    log:
        "results/logs/fit_kernel/D{components}_N{cycles}.log",
    conda:
        ENVIRONMENT
    params:
        settings={
            "limits": {key: value for key, value in INGEST.items() if key.endswith("_limit")},
            "repair": INGEST["repair"],
        },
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
    script:
        "../../scripts/draw_quality_page.py"


rule list_kernel_states:
    input:
        kernels=FITTED_KERNELS,
    output:
        table="results/quality/kernels.csv",
        residuals="results/quality/residuals.csv",
        section="results/quality/kernels.json",
        page="results/quality/kernels.html",
    log:
        "results/logs/list_kernel_states.log",
    conda:
        ENVIRONMENT
    params:
        settings={"source": EXPERIMENT_SOURCE, "notes": RAW_DATA.notes},
    script:
        "../../scripts/list_kernel_states.py"
