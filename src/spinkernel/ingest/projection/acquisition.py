"""An acquisition after ingest: a signed value for each FID, and the file that holds them."""

from dataclasses import asdict, dataclass, field, fields
from os import PathLike

import numpy as np

from spinkernel.files.storage import load_archive, save_archive
from spinkernel.ingest.projection.background import Decay
from spinkernel.kernels.identity import Source
from spinkernel.schedules.schedule import RecordedSequence, Schedule


@dataclass(frozen=True, eq=False)
class Acquisition:
    folder: str
    source: Source
    frequency_mhz: float
    scans: int
    rows_scheduled: dict[int, int]
    """By N, without the references."""
    clipped_rows: int
    window_us: list[float]
    """The first and last time of the stretch that gives the sample's signal."""
    foreign: list[Decay]
    """The foreign signal that was found, and kept out of the amplitudes."""
    offset_error: float
    """The standard error of what foreign signal may still add to all amplitudes alike."""
    schedule: Schedule
    """The rows acquired. The next seven arrays run over them."""
    values: np.ndarray
    """The signed amplitude over its level, which is k but for the faults. NaN for a reference."""
    errors: np.ndarray
    levels: np.ndarray
    """The amplitude of the median echo of each row's N."""
    phases_deg: np.ndarray
    """The course of the receiver's phase through the rows of each N."""
    amplitudes: np.ndarray
    """Complex, in the receiver's units."""
    spiked: np.ndarray
    fingerprints: np.ndarray
    times_us: np.ndarray
    """Of the points of the foreign signal and of the examples."""
    foreign_fid: np.ndarray
    example_rows: np.ndarray
    example_fids: np.ndarray
    findings: list[str] = field(default_factory=list)
    """Sentences on what the FIDs showed, such as a background or clipping."""
    withheld: str = ""
    """Why the values do not stand for the whole sample. Empty if they do."""

    @property
    def has_fids(self) -> bool:
        """False for a table of integrated values."""
        return self.schedule.values is None

    @property
    def sound(self) -> np.ndarray:
        """The FIDs that hold no spike, and that the schedule does not skip."""
        return ~self.spiked & ~self.schedule.skip

    def rows_acquired(self, cycles: int) -> int:
        return int(np.sum(self.schedule.cycles == cycles))


def save_acquisition(path: str | PathLike[str], acquisition: Acquisition) -> None:
    parts = {field.name: getattr(acquisition, field.name) for field in fields(acquisition)}
    parts |= {f"schedule_{name}": part for name, part in asdict(parts.pop("schedule")).items()}
    parts |= {"foreign": [asdict(decay) for decay in acquisition.foreign]}
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    save_archive(path, {name: part for name, part in parts.items() if name not in arrays}, **arrays)


def load_acquisition(path: str | PathLike[str]) -> Acquisition:
    parts, arrays = load_archive(path)
    parts.update(arrays)
    parts["source"] = Source(parts["source"])
    parts["schedule_sequence"] = parts["schedule_sequence"] and RecordedSequence(**parts["schedule_sequence"])
    parts["schedule"] = Schedule(*(parts.pop(f"schedule_{field.name}") for field in fields(Schedule)))
    parts["rows_scheduled"] = {int(cycles): rows for cycles, rows in parts["rows_scheduled"].items()}
    parts["foreign"] = [Decay(**decay) for decay in parts["foreign"]]
    return Acquisition(**parts)
