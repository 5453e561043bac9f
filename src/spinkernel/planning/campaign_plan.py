"""The campaign's parts. What the hardware cannot play is refused here, before any job starts."""

import re
from collections.abc import Collection

from spinkernel.config.spectrometer import SpectrometerSettings
from spinkernel.config.whole import part_of
from spinkernel.jobs.obsolete import OutputFamily
from spinkernel.pulses.campaign import BUNDLE_FILES, plan_campaign
from spinkernel.pulses.limits import check_hardware
from spinkernel.pulses.sequence import Console, Sequence

PART_PATTERN = r"D[12]_N\d+/part\d+"
"""A regular expression for the name of any part."""


class CampaignPlan:
    """The parts of the campaign, each one run of the spectrometer, and the settings of their programs."""

    def __init__(self, settings: SpectrometerSettings) -> None:
        """Divide the campaign into parts, or raise `InputError` if a console cannot play it."""
        self.settings = settings
        self.sequence = part_of(settings, Sequence)
        self.kernel_plans = plan_campaign(settings)
        check_hardware(settings, self.kernel_plans)
        self.console = part_of(settings, Console)
        # The components and cycles of each part, by its name, such as D1_N3/part01.
        self.parts = {
            name: (plan.components, plan.cycles) for plan in self.kernel_plans for name in plan.part_names
        }

    def cycles(self, components: int) -> list[int]:
        """Return the planned numbers of cycles N for inputs of this many components, in rising order."""
        return [plan.cycles for plan in self.kernel_plans if plan.components == components]

    def part_files(self, folder: str, names: Collection[str]) -> OutputFamily:
        """Return the family of the files with these names, in one subfolder of `folder` for each part."""
        current = [f"{folder}/{part}/{name}" for part in self.parts for name in names]
        return OutputFamily(folder, f"{PART_PATTERN}/({'|'.join(map(re.escape, names))})", current)

    @property
    def output_families(self) -> list[OutputFamily]:
        """The schedules and programs of the parts, of which those of former parts are obsolete."""
        return [self.part_files("results/pulse_programs", ["schedule.csv", *BUNDLE_FILES])]
