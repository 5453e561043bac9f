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
        settings=plan.virtual.model_settings(1),
    script:
        "../../scripts/model_adamantane.py"


use rule model_adamantane_1d as model_adamantane_2d with:
    output:
        kernels=plan.virtual.model_files(2),
    log:
        "results/logs/model_adamantane/D2.log",
    params:
        settings=plan.virtual.model_settings(2),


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
        settings={
            "vendor": plan.virtual.settings.vendor,
            "seed": plan.virtual.settings.seed,
            "signal": plan.virtual.signal,
        },
    script:
        "../../scripts/acquire_virtually.py"
