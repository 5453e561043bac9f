# From acquisitions, whether measured, virtual or published, to kernels, quality pages and spin counts.
#
# Data that are refused fail neither their ingest nor their fit: the cause is stored as the result. So the pages,
# the tables and the other samples are made all the same. Only accept_kernel and check_acquisitions fail.
#
# The first two rules name their files in lists, since virtual_spectrometer.smk gives their scripts many folders.

from spinkernel.planning.ingest_plan import ENTRY_PATTERN

KERNEL_WILDCARDS = {"source": f"{plan.ingest.source}|published", "kernel": plan.ingest.source.name_pattern}


rule ingest_acquisition:
    """Reduce each FID of one folder to a value, or read its integrated values, and fit the folder by itself."""
    input:
        marker=RUN_MARKER,
        files=lambda wildcards: plan.ingest.entry(wildcards).files,
    output:
        acquisitions=["results/acquisitions/{acquisition}.npz"],
        fits=["results/acquisitions/fits/{acquisition}.npz"],
    log:
        "results/logs/ingest_acquisition/{acquisition}.log",
    wildcard_constraints:
        acquisition=ENTRY_PATTERN,
    localrule: True
    params:
        **tracked(
            "ingest_acquisition",
            entries=lambda wildcards: [plan.ingest.entry(wildcards)],
            settings=plan.ingest.entry_settings,
        ),
    script:
        "../../scripts/ingest_acquisition.py"


rule draw_quality_page:
    """Show one folder's data with its own fit, or why it is refused."""
    input:
        marker=RUN_MARKER,
        acquisitions=["results/acquisitions/{acquisition}.npz"],
        fits=["results/acquisitions/fits/{acquisition}.npz"],
    output:
        figures=report(
            ["results/quality/acquisitions/{acquisition}.png"],
            caption="../report/quality_page.rst",
            category="Acquisitions",
        ),
        tables=["results/quality/acquisitions/{acquisition}.csv"],
        sections=["results/quality/acquisitions/{acquisition}.json"],
        pages=["results/quality/acquisitions/{acquisition}.html"],
    log:
        "results/logs/draw_quality_page/{acquisition}.log",
    wildcard_constraints:
        acquisition=ENTRY_PATTERN,
    # The person at the console is waiting for it.
    priority: 1
    localrule: True
    params:
        **tracked("draw_quality_page", sample=plan.ingest.sample),
    script:
        "../../scripts/draw_quality_page.py"


rule fit_kernel:
    """Pool all acquisitions of one sample, D and N into a kernel, and count its spins."""
    input:
        marker=RUN_MARKER,
        acquisitions=expand("results/acquisitions/{name}.npz", name=plan.ingest.pool),
        fits=expand("results/acquisitions/fits/{name}.npz", name=plan.ingest.pool),
    output:
        outcome="results/pools/{source}/{kernel}.json",
        kernel="results/pools/{source}/{kernel}.npz",
    log:
        "results/logs/fit_kernel/{source}/{kernel}.log",
    wildcard_constraints:
        **KERNEL_WILDCARDS,
    localrule: True
    params:
        **tracked("fit_kernel", kernel=plan.ingest.kernel, settings=plan.ingest.kernel_settings),
    script:
        "../../scripts/fit_kernel.py"


rule accept_kernel:
    """Hand a kernel on to the later stages. A refused one fails here, and its last good results stay."""
    input:
        marker=RUN_MARKER,
        outcome="results/pools/{source}/{kernel}.json",
        kernel="results/pools/{source}/{kernel}.npz",
    output:
        kernel="results/kernels/{source}/{kernel}.npz",
    log:
        "results/logs/accept_kernel/{source}/{kernel}.log",
    wildcard_constraints:
        **KERNEL_WILDCARDS,
    localrule: True
    params:
        **tracked("accept_kernel"),
    script:
        "../../scripts/accept_kernel.py"


rule list_kernel_states:
    """List which kernels are complete, what the others still need, and what was refused."""
    input:
        marker=RUN_MARKER,
        outcomes=expand(
            "results/pools/{source}/{kernel}.json",
            source=plan.ingest.source,
            kernel=plan.ingest.listed(1, 2),
        ),
        unscheduled=expand("results/acquisitions/{name}.npz", name=plan.ingest.unscheduled),
    output:
        table=report(
            "results/quality/kernels.csv", caption="../report/kernel_states.rst", category="Acquisitions"
        ),
        residuals="results/quality/residuals.csv",
        refusals="results/quality/refusals.txt",
        section="results/quality/kernels.json",
        page="results/quality/kernels.html",
    log:
        "results/logs/list_kernel_states.log",
    localrule: True
    params:
        **tracked("list_kernel_states", settings=plan.ingest.state_settings),
    script:
        "../../scripts/list_kernel_states.py"


rule count_spins:
    """Tabulate and draw the cluster sizes and multiple-quantum spectra of all samples."""
    input:
        marker=RUN_MARKER,
        outcomes=expand(
            "results/pools/{source}/{kernel}.json", source=plan.ingest.source, kernel=plan.ingest.listed(1)
        ),
        unscheduled=expand("results/acquisitions/{name}.npz", name=plan.ingest.unscheduled),
    output:
        table=report(
            "results/tables/spin_counting.csv",
            caption="../report/cluster_sizes.rst",
            category="Spin counting",
        ),
        spectra=report(
            "results/tables/multiple_quantum_spectra.csv",
            caption="../report/multiple_quantum_spectra.rst",
            category="Spin counting",
        ),
        png=report(
            "results/figures/spin_counting.png",
            caption="../report/cluster_growth.rst",
            category="Spin counting",
        ),
        pdf="results/figures/spin_counting.pdf",
        section="results/quality/spin_counting.json",
        page="results/quality/spin_counting.html",
    log:
        "results/logs/count_spins.log",
    localrule: True
    params:
        **tracked(
            "count_spins",
            source=plan.ingest.source,
            cycle_us=plan.ingest.cycle_us,
            unscheduled_samples=list(plan.ingest.unscheduled.values()),
        ),
    script:
        "../../scripts/count_spins.py"


rule check_acquisitions:
    """Fail the run, with the causes, if any folder or fit was refused."""
    input:
        marker=RUN_MARKER,
        refusals="results/quality/refusals.txt",
        page="results/quality/kernels.html",
    output:
        ".snakemake/spinkernel/acquisitions.checked",
    log:
        "results/logs/check_acquisitions.log",
    localrule: True
    params:
        **tracked("check_acquisitions"),
    script:
        "../../scripts/check_acquisitions.py"
