# Schedules, the programs that play them, and the replay that checks those programs.

from dataclasses import asdict

from spinkernel.pulses.campaign import BUNDLE_FILES, plan_campaign
from spinkernel.pulses.limits import check_hardware
from spinkernel.pulses.sequence import Sequence

SPECTROMETER = config["spectrometer"]
SEQUENCE = asdict(Sequence.from_settings(SPECTROMETER))
PLANS = {(plan.components, plan.cycles): plan for plan in plan_campaign(SPECTROMETER)}
check_hardware(SPECTROMETER, list(PLANS.values()))
CAMPAIGN_CYCLES = {
    wanted: [cycles for components, cycles in PLANS if components == wanted] for wanted in (1, 2)
}


def campaign_parts(components, cycles):
    """The folder of each part. A rule that needs its rows takes `<folder>/schedule.csv` as an input."""
    return [f"results/pulse_programs/{name}" for name in PLANS[components, cycles].part_names]


PARTS = [part for kernel in PLANS for part in campaign_parts(*kernel)]
remove_strays("results/pulse_programs/D*", {str(Path(part).parent) for part in PARTS})
remove_strays("results/pulse_programs/D*/part*", PARTS)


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
