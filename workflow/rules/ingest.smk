# From acquisitions, measured or virtual, to kernels, quality pages and spin counts.

from spinkernel.planning.ingest_plan import ENTRY_PATTERN


rule ingest_acquisition:
    """Read one folder's FIDs with nmrglue, and project each to one value."""
    input:
        marker=RUN_MARKER,
        files=lambda wildcards: plan.ingest.entry(wildcards).files,
    output:
        acquisitions=["results/acquisitions/{acquisition}.npz"],
    log:
        "results/logs/ingest_acquisition/{acquisition}.log",
    wildcard_constraints:
        acquisition=ENTRY_PATTERN,
    localrule: True
    params:
        **tracked(
            "ingest_acquisition",
            entries=lambda wildcards: [plan.ingest.entry(wildcards)],
            settings=plan.ingest.fit_settings,
        ),
    script:
        "../../scripts/ingest_acquisition.py"


rule fit_kernel:
    """Fit one kernel to the values of all acquisitions of its sample, components and N."""
    input:
        marker=RUN_MARKER,
        acquisitions=expand("results/acquisitions/{name}.npz", name=plan.ingest.pool),
    output:
        kernel="results/kernels/{source}/{kernel}.npz",
    log:
        "results/logs/fit_kernel/{source}/{kernel}.log",
    wildcard_constraints:
        source=plan.ingest.source.value,
        kernel=plan.ingest.source.name_pattern,
    localrule: True
    params:
        **tracked("fit_kernel", kernel=plan.ingest.kernel, settings=plan.ingest.fit_settings),
    script:
        "../../scripts/fit_kernel.py"


rule draw_quality_page:
    """Show one folder's data and fit. It reads the folder itself, so a refused folder has a page too."""
    input:
        marker=RUN_MARKER,
        files=lambda wildcards: plan.ingest.entry(wildcards).files,
    output:
        figures=["results/quality/acquisitions/{acquisition}.png"],
        tables=["results/quality/acquisitions/{acquisition}.csv"],
        sections=["results/quality/acquisitions/{acquisition}.json"],
        pages=["results/quality/acquisitions/{acquisition}.html"],
    log:
        "results/logs/draw_quality_page/{acquisition}.log",
    wildcard_constraints:
        acquisition=ENTRY_PATTERN,
    # It starts before any refusal can end the run.
    priority: 1
    localrule: True
    params:
        **tracked(
            "draw_quality_page",
            entries=lambda wildcards: [plan.ingest.entry(wildcards)],
            samples=lambda wildcards: [plan.ingest.sample(wildcards)],
            settings=plan.ingest.fit_settings,
        ),
    script:
        "../../scripts/draw_quality_page.py"


rule list_kernel_states:
    """List which kernels are complete, and what the others still need."""
    input:
        marker=RUN_MARKER,
        kernels=plan.ingest.kernel_files,
    output:
        table="results/quality/kernels.csv",
        residuals="results/quality/residuals.csv",
        section="results/quality/kernels.json",
        page="results/quality/kernels.html",
    log:
        "results/logs/list_kernel_states.log",
    localrule: True
    params:
        **tracked(
            "list_kernel_states", kernels=plan.ingest.all_kernels(), settings=plan.ingest.state_settings
        ),
    script:
        "../../scripts/list_kernel_states.py"


rule count_spins:
    """Tabulate and draw the cluster sizes and multiple-quantum spectra of all samples."""
    input:
        marker=RUN_MARKER,
        kernels=[kernel.path for kernel in plan.ingest.all_kernels(1)],
    output:
        table="results/tables/spin_counting.csv",
        spectra="results/tables/multiple_quantum_spectra.csv",
        png="results/figures/spin_counting.png",
        pdf="results/figures/spin_counting.pdf",
        section="results/quality/spin_counting.json",
        page="results/quality/spin_counting.html",
    log:
        "results/logs/count_spins.log",
    localrule: True
    params:
        **tracked(
            "count_spins",
            kernels=plan.ingest.all_kernels(1),
            source=plan.ingest.source,
            cycle_us=plan.ingest.cycle_us,
        ),
    script:
        "../../scripts/count_spins.py"
