# Schedules, the programs that play them, and the replay that checks those programs.


rule plan_schedules:
    output:
        schedules=plan.campaign.schedules,
    log:
        "results/logs/plan_schedules.log",
    conda:
        ENVIRONMENT
    params:
        plans=plan.campaign.kernel_plans,
        sequence=plan.campaign.sequence.recorded,
    script:
        "../../scripts/plan_schedules.py"


rule write_pulse_programs:
    input:
        schedules=rules.plan_schedules.output.schedules,
    output:
        bundles=plan.campaign.bundles,
    log:
        "results/logs/write_pulse_programs.log",
    conda:
        ENVIRONMENT
    params:
        sequence=plan.campaign.sequence,
        console=plan.campaign.console,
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
    # Little waits for it, so it fills the gaps at the end of a run.
    priority: -1
    conda:
        ENVIRONMENT
    params:
        sequence=plan.campaign.sequence,
        console=plan.campaign.console,
    script:
        "../../scripts/replay_pulse_programs.py"


rule plot_pulse_sequence:
    output:
        figure=multiext("results/figures/figS1", ".pdf", ".png"),
        numbers="results/figures/figS1.csv",
    log:
        "results/logs/plot_pulse_sequence.log",
    # Little waits for it, so it fills the gaps at the end of a run.
    priority: -1
    conda:
        ENVIRONMENT
    params:
        sequence=plan.campaign.sequence,
    script:
        "../../scripts/plot_pulse_sequence.py"


rule pulse_programs:
    input:
        rules.replay_pulse_programs.output,
        rules.plot_pulse_sequence.output,
