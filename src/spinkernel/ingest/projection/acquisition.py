"""An acquisition after ingest: a signed value for each row of its schedule, and the file that holds them."""

from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from typing import Any

import numpy as np

from spinkernel.files.storage import load_archive, save_archive
from spinkernel.kernels.identity import Source
from spinkernel.schedules.regions import Regions
from spinkernel.schedules.schedule import RecordedSequence, Schedule


@dataclass(frozen=True, eq=False)
class FidExamples:
    """What a quality page draws of the FIDs."""

    times_us: np.ndarray
    rows: np.ndarray
    """The numbers of a few typical FIDs, from 0."""
    fids: np.ndarray
    """Those FIDs as stored, (rows, times)."""
    background: np.ndarray
    """The background that was found in their mean, at the same times."""
    window_us: list[float]
    """The first and last time of the stretch that gives the sample's signal."""
    frequencies_khz: np.ndarray
    """Offsets from the carrier."""
    spectra: np.ndarray
    """The magnitude spectrum of the sample's line. A sample of several components has two more rows, for
    the signal that falls first beside the echo, and the signal that falls last."""
    regions: Regions


@dataclass(frozen=True, eq=False)
class Acquisition:
    """The values that one folder measured. The arrays have one entry for each row of `schedule`."""

    folder: str
    source: Source
    schedule: Schedule
    """The rows that were acquired."""
    rows_scheduled: dict[int, int]
    """The number of scheduled rows of each N, without the references."""
    values: np.ndarray
    """The signed amplitude over its level, which is k but for artefacts. NaN for a reference."""
    errors: np.ndarray
    """The standard errors of the values. NaN for a table of values that states none."""
    levels: np.ndarray
    """The amplitude of the median echo of each row's N."""
    amplitudes: np.ndarray
    """Complex, in the receiver's units."""
    phases_deg: np.ndarray
    """The receiver's phase, smoothed over the rows of each N."""
    spiked: np.ndarray
    fingerprints: np.ndarray
    """A number for each row that tells a copy of the same data from a repeated measurement."""
    offset_error: float = 0.0
    """The standard error of what background may still add to all amplitudes alike."""
    frequency_mhz: float = 0.0
    """Zero without FIDs, like `scans`."""
    scans: int = 0
    findings: list[str] = field(default_factory=list)
    """Sentences on what the FIDs showed, such as a background or clipping."""
    withheld: str = ""
    """Why the values do not stand for the whole sample. Empty if they do."""
    examples: FidExamples | None = None
    regions: dict[str, "Acquisition | None"] = field(default_factory=dict)
    """The same for each region of `regions.csv` alone. None where the region holds no peak."""

    @property
    def has_fids(self) -> bool:
        """False for a table of integrated values."""
        return self.schedule.values is None

    @property
    def sound(self) -> np.ndarray:
        """True for the rows that hold no spike, and that the schedule does not skip."""
        return ~self.spiked & ~self.schedule.skip

    def rows_acquired(self, cycles: int) -> int:
        """Return how many rows of this N were acquired."""
        return int(np.sum(self.schedule.cycles == cycles))


@dataclass(frozen=True, eq=False)
class RefusedFolder:
    """A folder that gives no values, with what could still be read of its FIDs."""

    folder: str
    source: Source
    refusal: str
    """The cause, starting with the folder or file."""
    times_us: np.ndarray = field(default_factory=lambda: np.zeros(0))
    largest_fid: np.ndarray = field(default_factory=lambda: np.zeros(0, complex))
    sizes: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """The norm of each FID."""


def save_acquisition(path: str | PathLike[str], acquisition: Acquisition | RefusedFolder) -> None:
    """Write an `.npz` file. An array is named by its path in the object, as in `schedule.cycles`."""
    arrays: dict[str, np.ndarray] = {}

    def described(part: Any, name: str) -> Any:
        """Return a part in JSON's types. Each array in it moves to `arrays`, and leaves its name there."""
        if isinstance(part, np.ndarray):
            arrays[name] = part
            return {"array": name}
        if isinstance(part, dict):
            return {key: described(each, f"{name}.{key}".lstrip(".")) for key, each in part.items()}
        if isinstance(part, list):
            return [described(each, f"{name}.{index}") for index, each in enumerate(part)]
        return part

    parts = asdict(acquisition)
    if isinstance(acquisition, Acquisition):
        # Users' names stay out of the arrays' names.
        parts["regions"] = [list(pair) for pair in parts["regions"].items()]
    save_archive(path, described(parts, ""), **arrays)


def load_acquisition(path: str | PathLike[str]) -> Acquisition | RefusedFolder:
    """Read what `save_acquisition` wrote."""
    description, arrays = load_archive(path)

    def with_arrays(parts: dict[str, Any]) -> dict[str, Any]:
        """Put each array back in place of its reference, {"array": name}."""
        named = {key: part for key, part in parts.items() if isinstance(part, dict) and key != "regions"}
        return parts | {key: arrays[part["array"]] for key, part in named.items() if "array" in part}

    def acquisition(stored: dict[str, Any]) -> Acquisition:
        """Rebuild an acquisition from its JSON form, with those of its regions."""
        parts, schedule = with_arrays(stored), Schedule(**with_arrays(stored["schedule"]))
        sequence = stored["schedule"]["sequence"]
        return replace(
            Acquisition(**parts),
            source=Source(parts["source"]),
            schedule=replace(schedule, sequence=sequence and RecordedSequence(**sequence)),
            rows_scheduled={int(cycles): rows for cycles, rows in parts["rows_scheduled"].items()},
            examples=parts["examples"] and FidExamples(**with_arrays(parts["examples"])),
            regions={name: region and acquisition(region) for name, region in parts["regions"]},
        )

    if "refusal" in description:
        return replace(RefusedFolder(**with_arrays(description)), source=Source(description["source"]))
    return acquisition(description)


def stored_refusal(path: str | PathLike[str]) -> str:
    """Return why the folder of an acquisition's file was refused. Empty if it was not."""
    return load_archive(path)[0].get("refusal", "")
