"""Walk raw_data/ for acquisitions. This runs as the workflow is parsed, so a bad folder raises nothing."""

import hashlib
import os
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from spinkernel.errors import InputError
from spinkernel.kernels.identity import Source
from spinkernel.schedules.schedule import Schedule, read_schedule
from spinkernel.vendors.fids import Fids
from spinkernel.vendors.locating import DataSet, data_sets
from spinkernel.vendors.reading import read_fids

# Spectra that the vendors' programs keep beside raw data, and what archivers and file servers leave.
_IGNORED_FOLDERS = {"pdata", "datdir", "__macosx", "@eadir", "lost+found"}


@dataclass(frozen=True)
class Entry:
    folder: str
    data_folder: str = ""
    schedule: str = ""
    files: list[str] = field(default_factory=list)
    kernels: list[tuple[int, int]] | None = None
    """The components and cycles of each kernel that it feeds. None if it has no schedule that can be read."""
    virtual: bool = False
    problem: str = ""
    """What is wrong with the folder, for its job to fail with."""

    @property
    def source(self) -> Source:
        return Source.VIRTUAL if self.virtual else Source.MEASURED

    @property
    def label(self) -> str:
        """The folder as text. Its name may be in another encoding, as archives from Windows leave it."""
        return os.fsencode(self.folder).decode(errors="backslashreplace")

    @property
    def name(self) -> str:
        """Safe in a path and a wildcard, and the same whichever other folders there are."""
        plain = (
            unicodedata.normalize("NFKD", self.folder.partition("/")[2]).encode("ascii", "ignore").decode()
        )
        digest = hashlib.sha256(os.fsencode(self.folder)).hexdigest()[:8]
        return "-".join([*re.findall(r"\w+", plain[-60:]), digest])


def read_entry(entry: Entry) -> tuple[Fids, Schedule]:
    """For the folder's jobs. Here its faults raise `InputError`."""
    if entry.problem:
        raise InputError(f"{entry.label}: {entry.problem}")
    return read_fids(entry.data_folder), read_schedule(entry.schedule)


def labelled_path(label: str) -> Path:
    """The folder that has this `Entry.label`."""
    escaped_byte = rb"\\x([89a-f][0-9a-f])"
    return Path(os.fsdecode(re.sub(escaped_byte, lambda byte: bytes([int(byte[1], 16)]), label.encode())))


def find_entries(folder: Path, above: tuple[Path, ...] = ()) -> list[Entry]:
    """`above` holds the real paths on the way here, so that no link leads in a circle."""
    real = Path(os.path.realpath(folder))
    if any(ancestor.is_relative_to(real) for ancestor in above):
        return []
    try:
        children = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        own = data_sets(folder)
        below = [
            entry
            for path in children
            # A dead link may be a disk that is not mounted, whose data must not silently drop out.
            if path.name.lower() not in _IGNORED_FOLDERS and (path.is_dir() or not (own or path.exists()))
            for entry in find_entries(path, (*above, real))
        ]
        return _with_own(folder, own, [str(path) for path in children if _is_schedule(path)], below)
    except OSError as error:
        return [Entry(str(folder), problem=f"cannot be read ({error.strerror})")]


def _is_schedule(path: Path) -> bool:
    return path.name.lower() == "schedule.csv"


def _with_own(folder: Path, own: list[DataSet], schedules: list[str], below: list[Entry]) -> list[Entry]:
    """The folder's own entry, if it has data or a schedule, and those below that are not part of it."""
    unscheduled = [entry for entry in below if entry.data_folder and not entry.schedule]
    # Spectra and simulations that are kept inside an acquisition's folder are no acquisitions themselves.
    extras = [entry for entry in unscheduled if data_sets(entry.data_folder)[0].refusal]
    data_folder, absorbed = str(folder), extras
    if schedules and unscheduled and all(data_set.refusal for data_set in own):
        # The data may keep a folder of its own beside the schedule, as Bruker's 1/ and Varian's NAME.fid/ do.
        adopted = [entry for entry in unscheduled if entry not in extras] or extras[:1]
        own = [data_set for entry in adopted for data_set in data_sets(entry.data_folder)]
        data_folder, absorbed = adopted[0].data_folder, unscheduled
    if not own and not schedules:
        return below
    others = [entry for entry in below if entry not in absorbed]
    return [_describe(folder, own, schedules, data_folder), *others]


def _describe(folder: Path, sets: list[DataSet], schedules: list[str], data_folder: str) -> Entry:
    problem = ""
    if len(sets) > 1:
        names = ", ".join(str(data_set.data_files[0].relative_to(folder)) for data_set in sets)
        problem = f"{len(sets)} different data sets ({names}); give each its own folder and schedule.csv"
    elif len(schedules) > 1:
        problem = f"two schedules ({', '.join(schedules)}); keep the one that the data was run with"
    elif not schedules and not sets[0].refusal:
        problem = "data with no schedule; copy in its schedule.csv, or add the folder to ingest.exclude"
    return Entry(
        folder=str(folder),
        data_folder=data_folder if sets else "",
        schedule=schedules[0] if schedules else "",
        files=[str(path) for data_set in sets for path in data_set.files]
        + [*filter(os.path.exists, schedules)],
        virtual=bool(sets) and all(data_set.virtual for data_set in sets),
        problem=problem,
    )
