"""An acquisition after ingest: a signed kernel value for each FID, and the file that holds them."""

from dataclasses import asdict, dataclass, fields
from os import PathLike

import numpy as np

from spinkernel.files.archives import load_archive, save_archive
from spinkernel.schedules.schedule import Schedule


@dataclass(frozen=True)
class Tally:
    """The rows of one N in one acquisition. What needs an echo is None until the run has reached one."""

    cycles: int
    rows_scheduled: int
    rows_acquired: int
    noise: float | None = None
    """The standard deviation of one row's kernel value."""
    gain_drift: float | None = None
    """The range of the echo's height, relative to its mean."""
    phase_drift_deg: float | None = None
    echo_height: float | None = None
    """Relative to the reference FID, where there is one."""


@dataclass(frozen=True, eq=False)
class Acquisition:
    folder: str
    source: str
    """Either "measured" or "virtual"."""
    tallies: list[Tally]
    clipped_rows: int
    window_us: list[float]
    """The first and last time of the stretch that was projected."""
    schedule: Schedule
    """The rows acquired. The next four arrays run over them."""
    values: np.ndarray
    """k(forward, backward). NaN for a reference, and for an N whose first echo is still to come."""
    errors: np.ndarray
    amplitudes: np.ndarray
    fingerprints: np.ndarray
    times_us: np.ndarray
    example_rows: np.ndarray
    example_fids: np.ndarray

    def tally(self, cycles: int) -> Tally:
        return next(tally for tally in self.tallies if tally.cycles == cycles)


def save_acquisition(path: str | PathLike[str], acquisition: Acquisition) -> None:
    parts = {field.name: getattr(acquisition, field.name) for field in fields(acquisition)}
    parts |= asdict(parts.pop("schedule")) | {"tallies": [asdict(tally) for tally in acquisition.tallies]}
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    save_archive(path, {name: part for name, part in parts.items() if name not in arrays}, **arrays)


def load_acquisition(path: str | PathLike[str]) -> Acquisition:
    parts, arrays = load_archive(path)
    parts["schedule"] = Schedule(*(arrays.pop(field.name) for field in fields(Schedule)))
    parts["tallies"] = [Tally(**tally) for tally in parts["tallies"]]
    parts.update(arrays)
    return Acquisition(**parts)
