# The campaign on a virtual spectrometer, which stands in until there is measured data.


rule model_adamantane_1d:
    """Compute the lattice model's kernels of one component, for all N in one evolution."""
    input:
        marker=RUN_MARKER,
    output:
        kernels=expand("results/virtual/model/D1_N{cycles}.npz", cycles=plan.campaign.cycles(1)),
    log:
        "results/logs/model_adamantane/D1.log",
    localrule: True
    params:
        **tracked(
            "model_adamantane_1d",
            script="model_adamantane",
            model=plan.virtual.model(1),
            components=1,
            cycles=plan.campaign.cycles(1),
        ),
    script:
        "../../scripts/model_adamantane.py"


rule model_adamantane_2d:
    """Compute the lattice model's kernels of two components."""
    input:
        marker=RUN_MARKER,
    output:
        kernels=expand("results/virtual/model/D2_N{cycles}.npz", cycles=plan.campaign.cycles(2)),
    log:
        "results/logs/model_adamantane/D2.log",
    localrule: True
    params:
        **tracked(
            "model_adamantane_2d",
            script="model_adamantane",
            model=plan.virtual.model(2),
            components=2,
            cycles=plan.campaign.cycles(2),
        ),
    script:
        "../../scripts/model_adamantane.py"


rule acquire_virtually:
    """Record every part of the campaign as a spectrometer with the usual faults would."""
    input:
        marker=RUN_MARKER,
        models=[f"results/virtual/model/{kernel.name}.npz" for kernel in plan.virtual.acquisitions.values()],
        schedules=expand("results/pulse_programs/{part}/schedule.csv", part=PARTS),
    output:
        data=expand("results/virtual/acquisitions/{part}/{file}", part=PARTS, file=plan.virtual.vendor_files),
        schedules=expand("results/virtual/acquisitions/{part}/schedule.csv", part=PARTS),
    log:
        "results/logs/acquire_virtually.log",
    localrule: True
    params:
        **tracked(
            "acquire_virtually",
            spectrometer=plan.virtual.spectrometer,
            vendor=plan.virtual.settings.vendor,
            seed=plan.virtual.settings.seed,
        ),
    script:
        "../../scripts/acquire_virtually.py"


# The virtual parts all arrive at once, and each takes less time than a job's imports. So these two rules give
# all of them to the scripts that ingest.smk runs once for each folder.
VIRTUAL_ENTRIES = plan.ingest.virtual_entries


ruleorder: ingest_virtual_campaign > ingest_acquisition
ruleorder: draw_virtual_quality_pages > draw_quality_page


rule ingest_virtual_campaign:
    """Reduce each FID of the virtual campaign to a value, and fit each part by itself."""
    input:
        marker=RUN_MARKER,
        files=rules.acquire_virtually.output,
    output:
        acquisitions=expand("results/acquisitions/{name}.npz", name=list(VIRTUAL_ENTRIES)),
        fits=expand("results/acquisitions/fits/{name}.npz", name=list(VIRTUAL_ENTRIES)),
    log:
        "results/logs/ingest_virtual_campaign.log",
    localrule: True
    params:
        **tracked(
            "ingest_virtual_campaign",
            script="ingest_acquisition",
            entries=list(VIRTUAL_ENTRIES.values()),
            settings=plan.ingest.fit_settings,
        ),
    script:
        "../../scripts/ingest_acquisition.py"


rule draw_virtual_quality_pages:
    """Show each part of the virtual campaign with its own fit."""
    input:
        marker=RUN_MARKER,
        acquisitions=expand("results/acquisitions/{name}.npz", name=list(VIRTUAL_ENTRIES)),
        fits=expand("results/acquisitions/fits/{name}.npz", name=list(VIRTUAL_ENTRIES)),
    output:
        figures=report(
            expand("results/quality/acquisitions/{name}.png", name=list(VIRTUAL_ENTRIES)),
            caption="../report/quality_page.rst",
            category="Acquisitions",
        ),
        tables=expand("results/quality/acquisitions/{name}.csv", name=list(VIRTUAL_ENTRIES)),
        sections=expand("results/quality/acquisitions/{name}.json", name=list(VIRTUAL_ENTRIES)),
        pages=expand("results/quality/acquisitions/{name}.html", name=list(VIRTUAL_ENTRIES)),
    log:
        "results/logs/draw_virtual_quality_pages.log",
    localrule: True
    params:
        **tracked("draw_virtual_quality_pages", script="draw_quality_page", sample=""),
    script:
        "../../scripts/draw_quality_page.py"
