# The campaign on a virtual spectrometer, which stands in until there is measured data.


include: "../plans/virtual_spectrometer.smk"


rule virtual_spectrometer:
    input:
        VIRTUAL_DATA,


rule model_adamantane_1d:
    output:
        kernels=expand(MODEL_KERNEL, components=1, cycles=CAMPAIGN_CYCLES[1]),
    log:
        "results/logs/model_adamantane/D1.log",
    conda:
        ENVIRONMENT
    params:
        settings=model_settings(1),
    script:
        "../../scripts/model_adamantane.py"


use rule model_adamantane_1d as model_adamantane_2d with:
    output:
        kernels=expand(MODEL_KERNEL, components=2, cycles=CAMPAIGN_CYCLES[2]),
    log:
        "results/logs/model_adamantane/D2.log",
    params:
        settings=model_settings(2),


rule acquire_virtually:
    input:
        models=VIRTUAL_MODELS,
        schedules=[f"{part}/schedule.csv" for part, _, _ in VIRTUAL_PARTS.values()],
    output:
        data=VIRTUAL_DATA,
        schedules=VIRTUAL_SCHEDULES,
    log:
        "results/logs/acquire_virtually.log",
    conda:
        ENVIRONMENT
    params:
        settings={"vendor": VIRTUAL["vendor"], "seed": int(VIRTUAL["seed"]), "signal": signal_settings()},
    script:
        "../../scripts/acquire_virtually.py"
