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
