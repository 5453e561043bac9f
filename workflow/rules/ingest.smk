# From acquisitions, measured or virtual, to kernels, quality pages and spin counts.

from spinkernel.planning import ingest_plan
from spinkernel.planning.ingest_plan import ACQUISITION, QUALITY


rule ingest:
    input:
        plan.ingest.results,


rule ingest_acquisition:
    input:
        files=plan.ingest.job_inputs,
    output:
        acquisitions=plan.ingest.job_outputs(ACQUISITION),
    log:
        plan.ingest.job_log(ingest_plan.INGEST_LOG),
    conda:
        ENVIRONMENT
    params:
        entries=plan.ingest.job_entries,
        settings=plan.ingest.fit_settings,
    script:
        "../../scripts/ingest_acquisition.py"


rule fit_kernel:
    input:
        acquisitions=plan.ingest.pool,
    output:
        kernel=f"{plan.ingest.source.folder}/{{kernel}}.npz",
    log:
        ingest_plan.FIT_LOG,
    wildcard_constraints:
        kernel=plan.ingest.source.name_pattern,
    conda:
        ENVIRONMENT
    params:
        kernel=plan.ingest.kernel,
        settings=plan.ingest.fit_settings,
    script:
        "../../scripts/fit_kernel.py"


# It reads the folder itself, and starts before any refusal can end the run, so a refused folder has a page too.
rule draw_quality_page:
    input:
        files=plan.ingest.job_inputs,
    output:
        figures=plan.ingest.job_outputs(f"{QUALITY}.png"),
        tables=plan.ingest.job_outputs(f"{QUALITY}.csv"),
        sections=plan.ingest.job_outputs(f"{QUALITY}.json"),
        pages=plan.ingest.job_outputs(f"{QUALITY}.html"),
    log:
        plan.ingest.job_log("results/logs/draw_quality_page/{acquisition}.log"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        entries=plan.ingest.job_entries,
        samples=plan.ingest.job_samples,
        settings=plan.ingest.fit_settings,
    script:
        "../../scripts/draw_quality_page.py"


rule list_kernel_states:
    input:
        kernels=plan.ingest.kernel_files,
    output:
        **ingest_plan.STATE_FILES,
    log:
        "results/logs/list_kernel_states.log",
    conda:
        ENVIRONMENT
    params:
        kernels=plan.ingest.all_kernels(),
        settings=plan.ingest.state_settings,
    script:
        "../../scripts/list_kernel_states.py"


rule count_spins:
    input:
        kernels=[kernel.path for kernel in plan.ingest.all_kernels(1)],
    output:
        table="results/tables/spin_counting.csv",
        spectra="results/tables/multiple_quantum_spectra.csv",
        png="results/figures/spin_counting.png",
        pdf="results/figures/spin_counting.pdf",
        section=ingest_plan.SPIN_COUNTING_SECTION,
        page="results/quality/spin_counting.html",
    log:
        "results/logs/count_spins.log",
    conda:
        ENVIRONMENT
    params:
        kernels=plan.ingest.all_kernels(1),
        source=plan.ingest.source,
        cycle_us=plan.ingest.cycle_us,
    script:
        "../../scripts/count_spins.py"
