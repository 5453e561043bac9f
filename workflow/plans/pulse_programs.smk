# The campaign's parts. What the hardware cannot play is refused here, before any job starts.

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
