"""Stop a run before it replaces measured results whose data are only absent, as on an unmounted disk."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from spinkernel.config.ingest import IngestSettings
from spinkernel.errors import InputError
from spinkernel.ingest.discovery.catalogue import RAW_DATA, Catalogue, idle_patterns, matches
from spinkernel.ingest.discovery.folders import labelled_path
from spinkernel.kernels.identity import KernelId, Source


def stored_kernels() -> dict[KernelId, list[str]]:
    """Return the measured kernels under results/, each with the folders that it was made from."""
    folder, stored = Path(Source.MEASURED.folder), {}
    for path in folder.rglob("D[12]_N*.npz"):
        if path.stem.partition("_N")[2].isdecimal():
            kernel = KernelId.named(Source.MEASURED, path.relative_to(folder).with_suffix("").as_posix())
            record = _description(path).get("settings", {})
            stored[kernel] = [*record.get("acquisitions", []), *record.get("copies", [])]
    return stored


def measured_folders(acquisition_files: Iterable[Path]) -> list[str]:
    """Return the folders of measured data whose values these files hold."""
    descriptions = map(_description, acquisition_files)
    return [
        each["folder"]
        for each in descriptions
        if each.get("source") == Source.MEASURED and "refusal" not in each
    ]


def refuse_absent_data(
    kernels: dict[KernelId, list[str]], other_folders: Iterable[str], now: Catalogue, settings: IngestSettings
) -> None:
    """Raise `InputError` if a folder that gave measured results is absent, perhaps unintentionally.

    It is intended if `exclude` names it, or if it has gone from among other acquisitions that remain.
    `kernels` are the stored ones, and `other_folders` have results too.
    """
    earlier = {*other_folders, *(folder for folders in kernels.values() for folder in folders)}
    in_use = {entry.label for entry in now.entries if entry.data_folder and entry.source is Source.MEASURED}
    lost = sorted(folder for folder in earlier - in_use if not matches(folder, settings.exclude))
    causes = [cause for folder in lost if (cause := _unintended_cause(folder, now, settings))]
    if lost and not causes and now.source is Source.VIRTUAL:
        causes = [f"{lost[0]} gave measured results, and now no measured folder is in use"]
    for kernel, folders in kernels.items():
        changed_sample = any(
            now.samples.get(folder) != kernel.sample for folder in in_use.intersection(folders)
        )
        if changed_sample and (idle := idle_patterns(settings.samples.get(kernel.sample, ()), now.found)):
            causes.append(_misspelt(f"samples.{kernel.sample}", idle[0]))
    if causes:
        advice = (
            "Nothing was changed. Bring the data back, or correct the setting. To do without a "
            "folder, add it "
            'to ingest.exclude. To go back to virtual data, set ingest.exclude to ["*"]. '
            "The next run then deletes the results that came from those folders."
        )
        heading = "results/ holds measured results whose data are absent:"
        raise InputError("\n  ".join([heading, *dict.fromkeys(causes)]) + f"\n{advice}")


def _unintended_cause(folder: str, now: Catalogue, settings: IngestSettings) -> str:
    """Return why the folder seems to be missing unintentionally. Empty if it does not."""
    path = labelled_path(folder)
    nearest = next((place for place in (path, *path.parents[:-1]) if os.path.lexists(place)), None)
    if nearest is None:
        return f"{RAW_DATA} is missing"
    if not nearest.exists():
        return f"{nearest} is a link that leads nowhere; is its disk mounted?"
    if not os.access(nearest, os.R_OK | os.X_OK):
        return f"{nearest} cannot be read"
    if not any(Path(entry.data_folder).is_relative_to(nearest) for entry in now.found if entry.data_folder):
        return f"{nearest} holds no FIDs any more; is it an empty mount point? If you emptied it, remove it"
    if not matches(folder, settings.include) and (idle := idle_patterns(settings.include, now.found)):
        return _misspelt("include", idle[0])
    return ""


def _misspelt(key: str, pattern: str) -> str:
    return f"ingest.{key}: the pattern {pattern!r} matches no acquisition; is it misspelt?"


def _description(path: Path) -> dict[str, Any]:
    """Read the description of an `.npz` file without its arrays. A damaged file has nothing to protect."""
    try:
        with path.open("rb") as file:
            return json.loads(str(np.lib.npyio.NpzFile(file)["description"]))
    except (BadZipFile, EOFError, KeyError, OSError, ValueError):
        return {}
