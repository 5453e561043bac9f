"""The virtual acquisitions, and the settings of their model and signal."""

from dataclasses import replace

from spinkernel.config.virtual_spectrometer import VirtualSettings
from spinkernel.config.whole import part_of
from spinkernel.errors import InputError
from spinkernel.jobs.obsolete import OutputFamily
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.planning.campaign_plan import CampaignPlan
from spinkernel.vendors.writing import WRITTEN_FILES
from spinkernel.virtual.lattice_model import LatticeModel
from spinkernel.virtual.recording import Receiver, VirtualSpectrometer

FOLDER = "results/virtual"


class VirtualPlan:
    """The plan of the virtual spectrometer's campaign.

    Raises `InputError` if the filter delay would leave too little of the FIDs.
    """

    def __init__(self, settings: VirtualSettings, campaign: CampaignPlan) -> None:
        self.settings = settings
        self.campaign = campaign
        # The kernel that each acquisition's folder measures, in the order of the campaign's parts.
        self.acquisitions = {
            f"{FOLDER}/acquisitions/{part}": KernelId(Source.VIRTUAL, components, cycles)
            for part, (components, cycles) in campaign.parts.items()
        }
        self.vendor_files = WRITTEN_FILES[settings.vendor]
        self.spectrometer = self._spectrometer()

    def model(self, components: int) -> LatticeModel:
        """Return the lattice model for kernels of this many components.

        It holds no setting of the schedules or the signal, so changing those does not compute it again.
        """
        lattice = self.settings.model
        samples = lattice.samples_1d if components == 1 else lattice.samples_2d
        sequence = self.campaign.sequence
        return LatticeModel(
            sequence.cycle_us, lattice.cells, samples, lattice.step_us, lattice.seed, sequence.anisotropy
        )

    def output_families(self, *, in_use: bool) -> list[OutputFamily]:
        """Return the families of the model's kernels and the FIDs, which are all obsolete unless `in_use`."""
        models = [f"{FOLDER}/model/{kernel.name}.npz" for kernel in self.acquisitions.values()]
        names = ["schedule.csv", *(name for names in WRITTEN_FILES.values() for name in names)]
        families = [
            OutputFamily(f"{FOLDER}/model", r"D[12]_N\d+\.npz", models),
            self.campaign.part_files(f"{FOLDER}/acquisitions", names),
        ]
        return families if in_use else [replace(family, current=()) for family in families]

    def _spectrometer(self) -> VirtualSpectrometer:
        """Return the virtual spectrometer, with the filter delay only for a vendor whose files record it."""
        spectrometer, signal = self.campaign.settings, self.settings.signal
        # Opencore's files have no filter delay.
        delay = signal.filter_delay_points if self.settings.vendor == "bruker" else 0
        if 2 * delay > spectrometer.points:
            raise InputError(
                f"virtual_spectrometer.signal.filter_delay_points ({delay}) takes up more than half of "
                f"spectrometer.points ({spectrometer.points})"
            )
        return VirtualSpectrometer(
            part_of(spectrometer, Receiver),
            replace(signal, filter_delay_points=delay),
            self.campaign.sequence.cycle_us,
        )
