"""Find the data sets in a folder by their file names. Planning uses this, so it decodes no data."""

import re
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from spinkernel.errors import InputError

VIRTUAL_MARK = "VIRTUAL DATA from spinkernel's virtual spectrometer, not measured"

# Opencore adds these to a job's name while it runs, and when it is saved before its end.
_OPENCORE_STAGE = re.compile(r"_(array|autorepeat|unfinished)$")
_BRUKER_PARAMETERS = ("acqus", "acqu2s", "acqu3s", "acqu4s")
_SPECTRA = {"1r": "bruker", "2rr": "bruker", "3rrr": "bruker", "phasefile": "varian"}


@dataclass(frozen=True)
class DataSet:
    """The files of one run of a spectrometer."""

    vendor: str
    """One of "bruker", "varian", "tecmag" and "opencore", or the name of a format that is not read."""
    data_files: tuple[Path, ...]
    """One file, but for an Opencore job that was saved at several stages."""
    parameter_files: tuple[Path, ...] = ()
    refusal: str = ""
    """Why it cannot be read: it is a spectrum, or of another format. `read_fids` may find further causes."""

    @property
    def files(self) -> tuple[Path, ...]:
        """All files that `read_fids` opens."""
        return self.data_files + self.parameter_files

    @property
    def virtual(self) -> bool:
        """Whether a parameter file carries the virtual spectrometer's mark."""
        return any(VIRTUAL_MARK.encode() in path.read_bytes() for path in self.parameter_files)

    def parameter_file(self, name: str) -> Path | None:
        """Return the parameter file of this name, in any letter case, or None."""
        return next((path for path in self.parameter_files if path.name.lower() == name.lower()), None)


def data_sets(folder: str | PathLike[str]) -> list[DataSet]:
    """List the raw data sets in the folder itself, without looking into subfolders.

    If there is none, but the folder holds a spectrum or a format that is not read, the list has one entry
    whose `refusal` says so.
    """
    folder = Path(folder)
    # Copies that passed through some file systems come back in capitals.
    files = {
        path.name.lower(): path
        for path in sorted(folder.glob("*"))
        if not path.name.startswith(".") and path.is_file()
    }
    tecmag = [DataSet("tecmag", (path,)) for name, path in files.items() if name.endswith(".tnt")]
    readable = [*_bruker_and_varian(files), *_opencore(files), *tecmag]
    return readable or _unsupported(files) or _processed(folder)


def only_data_set(folder: str | PathLike[str]) -> DataSet:
    """Return the folder's one raw data set, or raise `InputError` if it has none or several."""
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: not a folder; name the folder that holds the spectrometer's files")
    found = data_sets(folder)
    names = ", ".join(str(data_set.data_files[0].relative_to(folder)) for data_set in found)
    if not found:
        raise InputError(f"{folder}: no raw data in the folder itself (fid, ser, *.opd, *.sm2d or *.tnt)")
    if len(found) > 1:
        raise InputError(f"{folder}: {len(found)} different data sets ({names}); give each its own folder")
    if found[0].refusal:
        raise InputError(f"{folder}: {found[0].refusal}")
    return found[0]


def _bruker_and_varian(files: dict[str, Path]) -> list[DataSet]:
    """Find Bruker's and Varian's data sets. Both call a file `fid`, so a `procpar` decides whose it is."""
    bruker_parameters = tuple(files[name] for name in _BRUKER_PARAMETERS if name in files)
    found = [DataSet("bruker", (files["ser"],), bruker_parameters)] if "ser" in files else []
    if "fid" in files and "procpar" in files:
        found.append(DataSet("varian", (files["fid"],), (files["procpar"],)))
    elif "fid" in files:
        found.append(DataSet("bruker", (files["fid"],), bruker_parameters))
    return found


def _opencore(files: dict[str, Path]) -> list[DataSet]:
    """Find one data set for each Opencore job. An `.opd` is preferred to its single-precision `.sm2d`."""
    jobs: dict[str, dict[str, Path]] = {}
    for suffix in (".opd", ".sm2d"):
        for name, path in files.items():
            if name.endswith(suffix):
                stem = name.removesuffix(suffix)
                jobs.setdefault(_OPENCORE_STAGE.sub("", stem), {}).setdefault(stem, path)
    found = []
    for job, stages in jobs.items():
        names = [stem + suffix for stem in stages for suffix in (".opp", ".sm2p")]
        # Data may have been renamed, and a job's second run is saved as NAME_1.
        own_job = f"{job}.nmrjob"
        names += [own_job] if own_job in files else [name for name in files if name.endswith(".nmrjob")]
        parameters = tuple(files[name] for name in names if name in files)
        found.append(DataSet("opencore", tuple(stages.values()), parameters))
    return found


def _unsupported(files: dict[str, Path]) -> list[DataSet]:
    """Return a refused data set for the first file of a format that is not read, if there is one."""
    for path in files.values():
        if vendor := _unsupported_format(path, files):
            refusal = (
                f"{path.name} is {vendor} data, a format that spinkernel does not read; "
                "it reads Bruker, Varian, Tecmag and Opencore files"
            )
            return [DataSet(vendor, (path,), refusal=refusal)]
    return []


def _unsupported_format(path: Path, files: dict[str, Path]) -> str:
    """Name the unsupported format to which a file belongs, or return an empty string."""
    name, suffix = path.name.lower(), path.suffix.lower()
    if suffix == ".jdf":
        return "JEOL"
    if suffix in (".1d", ".2d") and ("acqu.par" in files or path.stem.lower() in ("data", "fid")):
        return "Magritek"
    if name == "data" and "acq" in files:
        return "Chemagnetics"
    if suffix in (".fid", ".spe"):
        # NMRPipe uses the same endings.
        with suppress(OSError), path.open("rb") as file:
            return "SIMPSON" if file.read(4) == b"SIMP" else ""
    return ""


def _processed(folder: Path) -> list[DataSet]:
    """Return a refused data set if the folder holds a processed spectrum."""
    for pattern in ("*", "pdata/*/*", "datdir/*"):
        for path in sorted(folder.glob(pattern)):
            if vendor := _SPECTRA.get(path.name.lower()):
                name = path.relative_to(folder)
                refusal = f"processed data ({name}) in place of raw FIDs; copy fid or ser as well"
                return [DataSet(vendor, (path,), refusal=refusal)]
    return []
