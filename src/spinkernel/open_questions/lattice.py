"""Does the virtual spectrometer's lattice agree with measured adamantane?"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pandas import DataFrame, Series

from spinkernel.open_questions.results import StudyResult
from spinkernel.virtual.magnetisation import correlations

MEASURED_CURVES = Path(__file__).with_name("data") / "adamantane_correlations.csv"
"""LICENSE.txt, beside it, gives their source."""


def decay_curves(cells: int, seed: int) -> Iterator[dict[str, Any]]:
    """A row for each measured value, with the lattice's beside it."""
    table = np.loadtxt(MEASURED_CURVES, delimiter=",", skiprows=1)
    for anisotropy in np.unique(table[:, :3], axis=0):
        times_us, *measured = table[(table[:, :3] == anisotropy).all(axis=1), 3:].T
        weights = dict(zip(["xi_x", "xi_y", "xi_z"], anisotropy, strict=True))
        modelled = correlations(anisotropy, times_us, cells=cells, seed=seed)
        for axis, curve, ours in zip("xyz", measured, modelled, strict=True):
            for time_us, value, virtual in zip(times_us, curve, ours, strict=True):
                yield weights | {"axis": axis, "time_us": time_us, "measured": value, "virtual": virtual}


ANISOTROPY = ["xi_x", "xi_y", "xi_z"]


def conclude(scores: DataFrame) -> StudyResult:
    misses = scores.assign(miss=(scores.virtual - scores.measured).abs())
    curves = misses.groupby([*ANISOTROPY, "axis"]).miss.agg(_rms)
    table = curves.unstack().add_prefix("rms_").assign(largest=misses.groupby(ANISOTROPY).miss.max())
    return StudyResult(
        "Does the virtual lattice meet a measurement?",
        f"With nothing fitted, the lattice differs from {len(curves)} measured curves of decaying "
        f"magnetisation by {_rms(misses.miss):.3f} (root mean square), and by {misses.miss.max():.2f} at "
        "worst.",
        table.reset_index(),
        "The difference between the virtual lattice and the measurement, for each Hamiltonian and each axis.",
        "The share of a magnetisation along x, y or z that is left under Σ d (ξx IxIx + ξy IyIy + ξz IzIz). "
        "Points are measured, by Li, Zhou, Wu et al. (arXiv:2406.07625). Lines are the virtual lattice.",
        [
            "The measured values come from github.com/tgzhou98/Quench-Random-Spin (MIT licence, copyright "
            "2023 tgzhou98). The curves, the times and ξx are the authors'. We inferred ξy, ξz and the "
            "scale of d from the symmetries of the curves, and have not confirmed that the sample was "
            "adamantane.",
            "The lines come from the dynamics that make the virtual kernels. They have ideal pulses and no "
            "relaxation, so a magnetisation that the Hamiltonian conserves stays at 1, where the measured "
            "one sinks slowly.",
        ],
        [
            "These curves test the couplings and the classical dynamics. They do not test the high coherence "
            "orders on which a sharp kernel rests, and we had to infer part of their Hamiltonians."
        ],
    )


def _rms(values: Series) -> float:
    return np.sqrt(np.mean(values**2))
