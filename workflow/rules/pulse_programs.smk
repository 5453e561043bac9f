# Schedules, the programs that play them, and the replay that checks those programs.
# A part, such as D1_N3/part01, is one run of the spectrometer.

from spinkernel.pulses.campaign import BUNDLE_FILES

PARTS = list(plan.campaign.parts)


rule plan_schedules:
    """Choose the angles of every part, and the order of its rows."""
    input:
        marker=RUN_MARKER,
    output:
        schedules=expand("results/pulse_programs/{part}/schedule.csv", part=PARTS),
    log:
        "results/logs/plan_schedules.log",
    localrule: True
    params:
        **tracked(
            "plan_schedules", plans=plan.campaign.kernel_plans, sequence=plan.campaign.sequence.recorded
        ),
    script:
        "../../scripts/plan_schedules.py"


rule write_pulse_programs:
    """Write each part's programs for Opencore and Bruker consoles."""
    input:
        marker=RUN_MARKER,
        schedules=expand("results/pulse_programs/{part}/schedule.csv", part=PARTS),
    output:
        bundles=expand("results/pulse_programs/{part}/{file}", part=PARTS, file=BUNDLE_FILES),
    log:
        "results/logs/write_pulse_programs.log",
    localrule: True
    params:
        **tracked("write_pulse_programs", sequence=plan.campaign.sequence, console=plan.campaign.console),
    script:
        "../../scripts/write_pulse_programs.py"


rule replay_pulse_programs:
    """Play the text of each program on simulated spins, and compare the signal with Eq. 11."""
    input:
        marker=RUN_MARKER,
        schedules=expand("results/pulse_programs/{part}/schedule.csv", part=PARTS),
        bundles=expand("results/pulse_programs/{part}/{file}", part=PARTS, file=BUNDLE_FILES),
    output:
        errors=report(
            "results/pulse_programs/replay.csv", caption="../report/replay.rst", category="Pulse programs"
        ),
    log:
        "results/logs/replay_pulse_programs.log",
    # No other job needs it, so it fills the gaps at the end of a run.
    priority: -1
    localrule: True
    params:
        **tracked("replay_pulse_programs", sequence=plan.campaign.sequence, console=plan.campaign.console),
    script:
        "../../scripts/replay_pulse_programs.py"


rule plot_pulse_sequence:
    """Draw Fig. S1."""
    input:
        marker=RUN_MARKER,
    output:
        figure=[
            report(
                "results/figures/figS1.png",
                caption="../report/pulse_sequence.rst",
                category="The paper's figures",
            ),
            "results/figures/figS1.pdf",
        ],
        numbers="results/figures/figS1.csv",
    log:
        "results/logs/plot_pulse_sequence.log",
    priority: -1
    localrule: True
    params:
        **tracked("plot_pulse_sequence", sequence=plan.campaign.sequence),
    script:
        "../../scripts/plot_pulse_sequence.py"
