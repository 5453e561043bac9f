"""The virtual acquisitions, and the settings of their model and signal."""

from dataclasses import replace
from pathlib import Path

from spinkernel.config.virtual_spectrometer import VirtualSettings
from spinkernel.config.whole import part_of
from spinkernel.errors import InputError
from spinkernel.jobs.leftovers import Leftovers
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.planning.campaign_plan import CampaignPlan
from spinkernel.vendors.writing import WRITTEN_FILES
from spinkernel.virtual.lattice_model import LatticeModel
from spinkernel.virtual.recording import Receiver, VirtualSpectrometer

FOLDER = "results/virtual"


def model_file(kernel: KernelId) -> str:
    return f"{FOLDER}/model/{kernel.name}.npz"


class VirtualPlan:
    def __init__(self, settings: VirtualSettings, campaign: CampaignPlan) -> None:
        self.settings = settings
        self.campaign = campaign
        # The kernel that each acquisition's folder measures, in the order of the campaign's parts.
        self.acquisitions = {
            f"{FOLDER}/acquisitions/{part}": KernelId(Source.VIRTUAL, components, cycles)
            for part, (components, cycles) in campaign.parts.items()
        }
        self.models = [model_file(kernel) for kernel in self.acquisitions.values()]
        self.data = [path for folder in self.acquisitions for path in self.vendor_files(folder)]
        self.schedules = [f"{folder}/schedule.csv" for folder in self.acquisitions]
        self.spectrometer = self._spectrometer()

    def vendor_files(self, folder: str) -> list[str]:
        return [f"{folder}/{name}" for name in WRITTEN_FILES[self.settings.vendor]]

    def model_files(self, components: int) -> list[str]:
        kernels = (KernelId(Source.VIRTUAL, components, count) for count in self.campaign.cycles(components))
        return list(map(model_file, kernels))

    def model(self, components: int) -> LatticeModel:
        """Nothing of the schedules or the signal, so that changing those does not repeat the model."""
        lattice = self.settings.model
        samples = lattice.samples_1d if components == 1 else lattice.samples_2d
        sequence = self.campaign.sequence
        return LatticeModel(
            sequence.cycle_us, lattice.cells, samples, lattice.step_us, lattice.seed, sequence.anisotropy
        )

    @property
    def leftovers(self) -> list[Leftovers]:
        newest, kernel_folders = self.data[0], [str(Path(folder).parent) for folder in self.acquisitions]
        return [
            Leftovers(f"{FOLDER}/model/*", newest, self.models),
            Leftovers(f"{FOLDER}/acquisitions/*", newest, kernel_folders),
            Leftovers(f"{FOLDER}/acquisitions/*/*", newest, self.acquisitions),
        ]

    def _spectrometer(self) -> VirtualSpectrometer:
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
