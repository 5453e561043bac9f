"""Walk raw_data/ for acquisitions. This runs as the workflow is parsed, so a bad folder raises nothing."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from spinkernel.errors import InputError
from spinkernel.kernels.identity import Source
from spinkernel.schedules.schedule import holds_values
from spinkernel.vendors.locating import DataSet, data_sets

# Spectra that the vendors' programs keep beside raw data, and what archivers and file servers leave.
_IGNORED_FOLDERS = {"pdata", "datdir", "__macosx", "@eadir", "lost+found"}


@dataclass(frozen=True)
class Entry:
    """A folder that holds data, a schedule, or both. Paths that it lacks are empty."""

    folder: str
    data_folder: str = ""
    """Where its data lie: in the folder itself, or in one below it."""
    schedule: str = ""
    files: list[str] = field(default_factory=list)
    """All the files that its ingest reads."""
    kernels: list[tuple[int, int]] | None = None
    """The components and cycles of each kernel that it feeds. None if it has no schedule that can be read."""
    source: Source = Source.MEASURED
    problem: str = ""
    """What is wrong with the folder, as far as its file names show."""
    regions: str = ""
    """The path of its `regions.csv`."""
    is_table: bool = False
    """It has no FIDs, and its schedule holds integrated values."""

    @property
    def label(self) -> str:
        """The folder as text. Its name may be in another encoding, as archives from Windows leave it."""
        return os.fsencode(self.folder).decode(errors="backslashreplace")

    @property
    def name(self) -> str:
        """A name for its results: safe in a path and a wildcard, and independent of other folders."""
        plain = (
            unicodedata.normalize("NFKD", self.folder.partition("/")[2]).encode("ascii", "ignore").decode()
        )
        digest = hashlib.sha256(os.fsencode(self.folder)).hexdigest()[:8]
        return "-".join([*re.findall(r"\w+", plain[-60:]), digest])


def labelled_path(label: str) -> Path:
    """Return the folder that has this `Entry.label`."""
    escaped_byte = rb"\\x([89a-f][0-9a-f])"
    return Path(os.fsdecode(re.sub(escaped_byte, lambda byte: bytes([int(byte[1], 16)]), label.encode())))


def is_value_table(schedule: Path) -> bool:
    """Return whether a schedule without FIDs is an acquisition by itself.

    One that cannot be read counts as such unless it is empty, so that its fault is reported.
    """
    try:
        return holds_values(schedule)
    except InputError:
        return schedule.exists() and schedule.stat().st_size > 0


def only_entry(folder: Path, source: Source | None = None) -> Entry:
    """Return the acquisition that a folder is, or the only one below it, or raise `InputError`.

    `source` replaces what its files say.
    """
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; give the folder that holds schedule.csv")
    entries = [entry for entry in find_entries(folder) if entry.data_folder or entry.problem]
    entries = [entry for entry in entries if entry.folder == str(folder)] or entries
    if not entries:
        raise InputError(f"{folder} holds neither FIDs nor a schedule.csv with a column value")
    if len(entries) > 1:
        raise InputError(f"{folder} holds {len(entries)} acquisitions; give one, such as {entries[0].label}")
    return replace(entries[0], source=source or entries[0].source)


def find_entries(
    folder: Path, is_table: Callable[[Path], bool] = is_value_table, above: tuple[Path, ...] = ()
) -> list[Entry]:
    """Return the folders with data or a schedule, at any depth.

    Args:
        folder: where to start.
        is_table: `is_value_table`, or a version of it that remembers its answers.
        above: the real paths on the way here, so that no link leads in a circle.
    """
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
            for entry in find_entries(path, is_table, (*above, real))
        ]
        schedules = [str(path) for path in children if path.name.lower() == "schedule.csv"]
        regions = next((str(path) for path in children if path.name.lower() == "regions.csv"), "")
        sets, data_folder, others = _own_data(folder, own, bool(schedules), below)
        if not sets and not schedules:
            return below
        entry = _describe(folder, sets, data_folder, schedules, regions)
        if all(each.refusal for each in sets) and len(schedules) == 1 and is_table(Path(schedules[0])):
            files = [*filter(os.path.exists, [*schedules, regions])]
            entry = Entry(str(folder), str(folder), schedules[0], files, regions=regions, is_table=True)
        return [entry, *others]
    except OSError as error:
        return [Entry(str(folder), problem=f"cannot be read ({error.strerror})")]


def _own_data(
    folder: Path, own: list[DataSet], has_schedule: bool, below: list[Entry]
) -> tuple[list[DataSet], str, list[Entry]]:
    """Return a folder's data sets, where they lie, and the entries below it that stay separate."""
    unscheduled = [entry for entry in below if entry.data_folder and not entry.schedule]
    # Spectra and simulations that are kept inside an acquisition's folder are no acquisitions themselves.
    extras = [entry for entry in unscheduled if data_sets(entry.data_folder)[0].refusal]
    data_folder, absorbed = str(folder), extras
    if has_schedule and unscheduled and all(data_set.refusal for data_set in own):
        # The data may keep a folder of its own beside the schedule, as Bruker's 1/ and Varian's NAME.fid/ do.
        adopted = [entry for entry in unscheduled if entry not in extras] or extras[:1]
        own = [data_set for entry in adopted for data_set in data_sets(entry.data_folder)]
        data_folder, absorbed = adopted[0].data_folder, unscheduled
    return own, data_folder, [entry for entry in below if entry not in absorbed]


def _describe(
    folder: Path, sets: list[DataSet], data_folder: str, schedules: list[str], regions: str
) -> Entry:
    """Return the entry of a folder with these data sets and files."""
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
        + [*filter(os.path.exists, [*schedules, regions])],
        source=Source.VIRTUAL if sets and all(data_set.virtual for data_set in sets) else Source.MEASURED,
        problem=problem,
        regions=regions,
    )
