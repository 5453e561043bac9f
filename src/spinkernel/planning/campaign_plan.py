"""The campaign's parts. What the hardware cannot play is refused here, before any job starts."""

from pathlib import Path

from spinkernel.config.spectrometer import SpectrometerSettings
from spinkernel.config.whole import part_of
from spinkernel.jobs.leftovers import Leftovers
from spinkernel.pulses.campaign import BUNDLE_FILES, plan_campaign
from spinkernel.pulses.limits import check_hardware
from spinkernel.pulses.sequence import Console, Sequence

FOLDER = "results/pulse_programs"


class CampaignPlan:
    def __init__(self, settings: SpectrometerSettings) -> None:
        self.settings = settings
        self.sequence = part_of(settings, Sequence)
        self.kernel_plans = plan_campaign(settings)
        check_hardware(settings, self.kernel_plans)
        self.console = part_of(settings, Console)
        # The components and cycles of each part, by its name, such as D1_N3/part01.
        self.parts = {
            name: (plan.components, plan.cycles) for plan in self.kernel_plans for name in plan.part_names
        }
        self.schedules = [f"{FOLDER}/{part}/schedule.csv" for part in self.parts]
        self.bundles = [f"{FOLDER}/{part}/{file}" for part in self.parts for file in BUNDLE_FILES]

    def cycles(self, components: int) -> list[int]:
        """The planned values of N, rising."""
        return [plan.cycles for plan in self.kernel_plans if plan.components == components]

    @property
    def leftovers(self) -> list[Leftovers]:
        folders = [f"{FOLDER}/{part}" for part in self.parts]
        return [
            Leftovers(f"{FOLDER}/D*", self.bundles[0], [str(Path(folder).parent) for folder in folders]),
            Leftovers(f"{FOLDER}/D*/part*", self.bundles[0], folders),
        ]
