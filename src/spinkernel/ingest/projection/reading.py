"""Read an acquisition's folder, with FIDs or without, into values."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.discovery.folders import Entry
from spinkernel.ingest.projection.acquisition import Acquisition, RefusedFolder
from spinkernel.ingest.projection.values import kernel_values, tabulated_values
from spinkernel.schedules.regions import read_regions
from spinkernel.schedules.schedule import holds_values, read_schedule
from spinkernel.vendors.reading import read_fids


def read_acquisition(entry: Entry, settings: FitSettings) -> Acquisition:
    """Return the values of a folder. Raises `InputError`, naming the folder or file, if it has none."""
    if entry.problem:
        raise InputError(f"{entry.label}: {entry.problem}")
    if entry.is_table:
        acquisition = tabulated_values(read_schedule(entry.schedule), entry.label, entry.source)
        unused = ["regions.csv is not used, since there are no FIDs."] if entry.regions else []
    else:
        fids, schedule = read_fids(entry.data_folder), read_schedule(entry.schedule, with_values=False)
        regions = read_regions(entry.regions) if entry.regions else None
        acquisition = kernel_values(fids, schedule, entry.label, settings, regions)
        unused = []
        if holds_values(entry.schedule):
            unused = ["The column value of schedule.csv is not used, since the folder holds FIDs."]
    return replace(acquisition, findings=acquisition.findings + unused)


def ingest_folder(entry: Entry, settings: FitSettings) -> Acquisition | RefusedFolder:
    """Return the values of a folder or, if it is refused, the cause with what can still be shown of it."""
    try:
        return read_acquisition(entry, settings)
    except InputError as error:
        refused = RefusedFolder(entry.label, entry.source, str(error))
    if entry.data_folder and not entry.is_table:
        with suppress(InputError):
            fids = read_fids(entry.data_folder)
            sizes = np.linalg.norm(fids.data, axis=1)
            times_us = 1e6 * fids.dwell_s * (np.arange(fids.data.shape[1]) - fids.group_delay)
            return replace(refused, times_us=times_us, largest_fid=fids.data[sizes.argmax()], sizes=sizes)
    return refused
