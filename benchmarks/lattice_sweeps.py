"""Compare the lattice with all phase sweeps of Li, Zhou, Wu et al. (arXiv:2406.07625), for two Hamiltonians.

The package carries only six of these sweeps. This reads all sixty from a checkout of
github.com/lyuchen96/Quench-Random-Spin at commit ca13198, and takes about a minute.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat

from spinkernel.config.virtual_spectrometer import LatticeSettings
from spinkernel.hamiltonian import Anisotropy
from spinkernel.open_questions.comparison import rms
from spinkernel.open_questions.lattice import compare_sweep
from spinkernel.virtual.lattice_model import LatticeModel

ANISOTROPIES = [(-0.1, 0.1, 0), (-0.125, -0.025, 0.15)]
PHASES_DEG = np.linspace(0, 360, 33)
# The model chooses its grid of phases for weights near 1, so it gets ten times these for a tenth of the time.
SPEED_UP, CYCLE_US = 10, 120

settings = LatticeSettings()
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("checkout", type=Path)
parser.add_argument("--samples", type=int, default=settings.samples_1d)
arguments = parser.parse_args()
for weights in ANISOTROPIES:
    measured = loadmat(arguments.checkout / f"Figure4/F_otoc_[{','.join(map(str, weights))}].mat")["F"]
    anisotropy = Anisotropy(*(SPEED_UP * weight for weight in weights))
    model = LatticeModel(
        CYCLE_US / SPEED_UP, settings.cells, arguments.samples, settings.step_us, settings.seed, anisotropy
    )
    rows = []
    for cycles, kernel in model.kernels(1, range(1, len(measured))).items():
        virtual = kernel(np.radians(PHASES_DEG)[:, None], [[0]])[:, 0]
        sweep = {"cycles": cycles, "phase_deg": PHASES_DEG, "measured": measured[cycles], "virtual": virtual}
        rows.append(compare_sweep(pd.DataFrame(sweep)))
    table = pd.DataFrame(rows)
    print(
        f"ξ = {weights}: {rms(table.rms):.3f} RMS in {len(table)} sweeps, {table.largest.max():.3f} at worst"
    )
    print(table[table.cycles % 5 == 0].to_string(index=False, float_format="{:.3f}".format))
