import shutil
from itertools import product
from pathlib import Path

import numpy as np

from spinkernel.files.storage import atomic_write
from spinkernel.jobs.running import running
from spinkernel.kernels.series import load_kernel
from spinkernel.schedules.schedule import read_schedule
from spinkernel.vendors.writing import WRITTEN_FILES, write_fids
from spinkernel.virtual.recording import VirtualSpectrometer

with running(snakemake):
    params = snakemake.params
    spectrometer: VirtualSpectrometer = params.spectrometer
    parts = zip(snakemake.input.models, snakemake.input.schedules, snakemake.output.schedules, strict=True)
    for model, schedule, copy in parts:
        folder = Path(copy).parent
        # Seeded by name, so that a part's noise does not depend on which other parts there are.
        rng = np.random.default_rng([params.seed, *folder.as_posix().encode()])
        fids, faults = spectrometer.acquire(load_kernel(model), read_schedule(schedule), rng)
        write_fids(folder, fids, params.vendor)
        with atomic_write(copy) as partial:
            shutil.copyfile(schedule, partial)
        print(f"{folder}: {len(fids.data)} virtual FIDs")
        for row, fault in faults.items():
            print(f"  FID {row + 1} has {fault}")
    # Another vendor's files, from an earlier run, would be a second data set in the folder.
    replaced = {name for names in WRITTEN_FILES.values() for name in names} - {*WRITTEN_FILES[params.vendor]}
    for copy, name in product(snakemake.output.schedules, replaced):
        Path(copy).with_name(name).unlink(missing_ok=True)
