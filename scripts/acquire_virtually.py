import shutil
from pathlib import Path

import numpy as np

from spinkernel.kernels.storage import load_kernel
from spinkernel.schedules.schedule_file import read_schedule
from spinkernel.study.jobs import running
from spinkernel.vendors.writing import write_fids
from spinkernel.virtual.recording import VirtualSpectrometer

with running(snakemake):
    params = snakemake.params
    spectrometer: VirtualSpectrometer = params.spectrometer
    parts = zip(snakemake.input.models, snakemake.input.schedules, snakemake.output.schedules, strict=True)
    for model, schedule, copy in parts:
        folder = Path(copy).parent
        # Seeded by name, so that a part's noise does not depend on which other parts there are.
        rng = np.random.default_rng([params.seed, *folder.as_posix().encode()])
        fids, mishaps = spectrometer.acquire(load_kernel(model), read_schedule(schedule), rng)
        write_fids(folder, fids, params.vendor)
        shutil.copyfile(schedule, copy)
        print(f"{folder}: {len(fids.data)} virtual FIDs")
        for row, mishap in mishaps.items():
            print(f"  FID {row + 1} has {mishap}")
