"""What the studies ask of the virtual lattice: measured curves to meet, and a response to be learnt."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from spinkernel.config.studies import PulseTrain
from spinkernel.files.storage import save_archive
from spinkernel.kernels.identity import Source
from spinkernel.virtual.lattice_model import LatticeModel
from spinkernel.virtual.magnetisation import correlations, pulse_response

MEASURED_CURVES = Path(__file__).with_name("data") / "adamantane_correlations.csv"
"""LICENSE.txt, beside it, gives their source."""


def correlation_trials(cells: int, seed: int) -> Iterator[dict[str, Any]]:
    """A row for each measured value, with the lattice's beside it."""
    table = np.loadtxt(MEASURED_CURVES, delimiter=",", skiprows=1)
    for anisotropy in np.unique(table[:, :3], axis=0):
        times_us, *measured = table[(table[:, :3] == anisotropy).all(axis=1), 3:].T
        weights = dict(zip(["xi_x", "xi_y", "xi_z"], anisotropy, strict=True))
        modelled = correlations(anisotropy, times_us, cells=cells, seed=seed)
        for axis, curve, ours in zip("xyz", measured, modelled, strict=True):
            for time_us, value, virtual in zip(times_us, curve, ours, strict=True):
                yield weights | {"axis": axis, "time_us": time_us, "measured": value, "virtual": virtual}


def save_response(path: str, model: LatticeModel, train: PulseTrain, rows: int) -> None:
    """Random `phases`, (rows, blocks) in radians, and the share of magnetisation `kept` after each."""
    phases = np.random.default_rng([model.seed, train.blocks]).uniform(0, np.pi, (rows, train.blocks))
    kept = pulse_response(model, phases, train.cycles)
    save_archive(path, {"source": Source.VIRTUAL, **vars(train)}, phases=phases, kept=kept)
