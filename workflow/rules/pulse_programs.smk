"""Schedules, the programs that play them, and the replay that checks those programs."""

from dataclasses import asdict

from spinkernel.pulses.campaign import plan_campaign

SPECTROMETER = config["spectrometer"]
PLANS = {(plan.components, plan.cycles): plan for plan in plan_campaign(SPECTROMETER)}
CAMPAIGN_CYCLES = {wanted: [cycles for components, cycles in PLANS if components == wanted] for wanted in (1, 2)}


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
