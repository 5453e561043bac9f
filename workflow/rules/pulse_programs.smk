# Schedules, the programs that play them, and the replay that checks those programs.


include: "../plans/pulse_programs.smk"


rule plan_schedules:
    output:
        schedules=expand("{part}/schedule.csv", part=PARTS),
    log:
        "results/logs/plan_schedules.log",
    conda:
        ENVIRONMENT
    params:
        settings={"plans": [asdict(plan) for plan in PLANS.values()]},
    script:
        "../../scripts/plan_schedules.py"


rule write_pulse_programs:
    input:
        schedules=rules.plan_schedules.output.schedules,
    output:
        bundles=expand("{part}/{file}", part=PARTS, file=BUNDLE_FILES),
    log:
        "results/logs/write_pulse_programs.log",
    conda:
        ENVIRONMENT
    params:
        settings={key: value for key, value in SPECTROMETER.items() if key not in ("campaign", "limits")},
    script:
        "../../scripts/write_pulse_programs.py"


rule replay_pulse_programs:
    input:
        schedules=rules.plan_schedules.output.schedules,
        bundles=rules.write_pulse_programs.output.bundles,
    output:
        errors="results/pulse_programs/replay.csv",
    log:
        "results/logs/replay_pulse_programs.log",
    conda:
        ENVIRONMENT
    params:
        settings={key: SPECTROMETER[key] for key in [*SEQUENCE, "scans"]},
    script:
        "../../scripts/replay_pulse_programs.py"


rule plot_pulse_sequence:
    output:
        figure=multiext("results/figures/figS1", ".pdf", ".png"),
        numbers="results/figures/figS1.csv",
    log:
        "results/logs/plot_pulse_sequence.log",
    conda:
        ENVIRONMENT
    params:
        settings=SEQUENCE,
    script:
        "../../scripts/plot_pulse_sequence.py"


rule pulse_programs:
    input:
        rules.replay_pulse_programs.output,
        rules.plot_pulse_sequence.output,
