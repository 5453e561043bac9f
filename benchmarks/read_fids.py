"""How long `read_fids` takes on 4,096 FIDs of 1,024 points, and on ten times as many."""

import tempfile
import time

import numpy as np

from spinkernel import read_fids
from spinkernel.vendors.fids import Fids
from spinkernel.vendors.writing import WRITTEN_FILES, write_fids

for vendor in WRITTEN_FILES:
    # The smallest pays for the reader's imports.
    for rows in (1, 4096, 40960):
        with tempfile.TemporaryDirectory() as folder:
            data = np.random.default_rng(0).random((rows, 2048)).view(complex)
            write_fids(folder, Fids(data, dwell_s=2e-6, frequency_mhz=400, scans=4), vendor)
            start = time.process_time()
            read_fids(folder)
            print(f"{vendor:8} {rows:6,} rows: {time.process_time() - start:.3f} CPU-seconds")
