# The campaign on a virtual spectrometer, which stands in until there is measured data.


rule virtual_spectrometer:
    input:
        plan.virtual.data,


rule model_adamantane_1d:
    output:
        kernels=plan.virtual.model_files(1),
    log:
        "results/logs/model_adamantane/D1.log",
    conda:
        ENVIRONMENT
    params:
        model=plan.virtual.model(1),
        components=1,
        cycles=plan.campaign.cycles(1),
    script:
        "../../scripts/model_adamantane.py"


use rule model_adamantane_1d as model_adamantane_2d with:
    output:
        kernels=update(plan.virtual.model_files(2)),
    log:
        "results/logs/model_adamantane/D2.log",
    params:
        model=plan.virtual.model(2),
        components=2,
        cycles=plan.campaign.cycles(2),


rule acquire_virtually:
    input:
        models=plan.virtual.models,
        schedules=plan.campaign.schedules,
    output:
        data=plan.virtual.data,
        schedules=plan.virtual.schedules,
    log:
        "results/logs/acquire_virtually.log",
    conda:
        ENVIRONMENT
    params:
        spectrometer=plan.virtual.spectrometer,
        vendor=plan.virtual.settings.vendor,
        seed=plan.virtual.settings.seed,
    script:
        "../../scripts/acquire_virtually.py"
