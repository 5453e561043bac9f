"""Does the virtual spectrometer's lattice agree with measured adamantane?

Li, Zhou, Wu et al. published two kinds of measurement, and there is a study for each: phase sweeps, which are
the paper's kernel of one component, and curves of decaying magnetisation. Nothing in the lattice is fitted.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pandas import DataFrame, concat, read_csv

from spinkernel.hamiltonian import ORDER_STEP, PERIOD_DEG
from spinkernel.kernels.series import FourierKernel
from spinkernel.open_questions.comparison import rms
from spinkernel.open_questions.results import StudyResult
from spinkernel.paper.published import CREDIT
from spinkernel.virtual.magnetisation import correlations

MEASURED_CURVES = Path(__file__).with_name("data") / "adamantane_correlations.csv"
"""LICENSE.txt, beside it, gives their source."""
ANISOTROPY = ["xi_x", "xi_y", "xi_z"]
"""The columns that hold a curve's Hamiltonian."""
# The order that the paper points to as a sign of many correlated spins.
_HIGH_ORDER = 10


def sweep_values(table: str | Path, kernels: Sequence[FourierKernel]) -> DataFrame:
    """Return each value of the published sweeps as `measured`, with the lattice's as `virtual`.

    `table` is the sweeps' schedule, and `kernels` are the lattice's at the same numbers of cycles.
    """
    published, sweeps = read_csv(table), []
    for kernel in kernels:
        rows = published[published.cycles == kernel.settings["cycles"]]
        phases_deg = rows.forward1_deg - rows.backward1_deg
        virtual = kernel(np.radians(phases_deg.to_numpy())[:, None], [[0]])[:, 0]
        sweeps.append(
            DataFrame(
                {"cycles": rows.cycles, "phase_deg": phases_deg, "measured": rows.value, "virtual": virtual}
            )
        )
    return concat(sweeps, ignore_index=True)


def sweep_spectrum(phases_deg: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the even coherence orders m and their intensities, by a plain Fourier transform of a sweep.

    The phases must be equally spaced from 0° to 360°, both included. The last is dropped, and the two periods
    are averaged. Higher orders than the phases resolve alias onto lower ones.
    """
    one_period = values[phases_deg < 2 * PERIOD_DEG].reshape(2, -1).mean(axis=0)
    orders = ORDER_STEP * np.fft.fftfreq(len(one_period), 1 / len(one_period)).round()
    return orders, np.fft.fft(one_period).real / one_period[0] / len(one_period)


def conclude_sweeps(values: DataFrame) -> StudyResult:
    """Compare the lattice's kernels with the published sweeps, from the table of `sweep_values`."""
    table = DataFrame(compare_sweep(rows) for _, rows in values.groupby("cycles"))
    errors, last = values.virtual - values.measured, next(table.tail(1).itertuples())
    return StudyResult(
        "Does the virtual lattice predict measured kernels?",
        f"With nothing fitted, the lattice differs from {len(table)} measured phase sweeps by "
        f"{rms(errors):.3f} (root mean square), and by {errors.abs().max():.2f} at worst.",
        table,
        "The lattice minus the measurement, and the cluster size K and the intensity of order 10 of each. "
        "Both are transformed on the measured phases, so they alias alike.",
        f"(a) The phase sweeps that {CREDIT} measured (points), and the virtual lattice (lines). (b) The "
        "lattice minus the measurement. (c) The cluster size, from the same phases for both.",
        [
            "The measured values come from github.com/lyuchen96/Quench-Random-Spin at commit ca13198, which "
            "states no licence. They are not the paper's data. Their Hamiltonian is a tenth of Eq. 14, so "
            "five of their cycles of 120 µs correspond to one of the paper's 60 µs. Each sweep is divided by "
            "its first value.",
            "The cluster size is K = 2 Σ m² I_m / Σ I_m over the even orders of a plain Fourier transform. "
            "Sixteen distinct phases resolve orders up to 16, so for the last sweeps K is too low, in the "
            "lattice and in the measurement.",
        ],
        [
            f"At N = {last.cycles} the lattice has a cluster size of {last.virtual_cluster_size:.0f} where "
            f"the measurement has {last.measured_cluster_size:.0f}, and {last.virtual_order_10:.3f} in order "
            f"10 where it has {last.measured_order_10:.3f}. The sweeps test one component under Eq. 14, and "
            "no measurement tests the kernels of two."
        ],
    )


def compare_sweep(sweep: DataFrame) -> dict[str, Any]:
    """Summarise one sweep: the lattice's error, and the cluster size and order 10 of both."""
    errors = sweep.virtual - sweep.measured
    row = {"cycles": sweep.cycles.iloc[0], "rms": rms(errors), "largest": errors.abs().max()}
    for source in ("measured", "virtual"):
        orders, intensities = sweep_spectrum(sweep.phase_deg.to_numpy(), sweep[source].to_numpy())
        row[f"{source}_cluster_size"] = 2 * orders**2 @ intensities
        row[f"{source}_order_10"] = intensities[orders == _HIGH_ORDER].item()
    return row


def decay_curves(cells: int, seed: int) -> Iterator[dict[str, Any]]:
    """Yield each point of the published decay curves as `measured`, with the lattice's as `virtual`."""
    for anisotropy, rows in read_csv(MEASURED_CURVES).groupby(ANISOTROPY):
        weights = dict(zip(ANISOTROPY, anisotropy, strict=True))
        modelled = correlations(list(weights.values()), rows.time_us, cells=cells, seed=seed)
        for axis, curve in zip("xyz", modelled, strict=True):
            for time_us, measured, virtual in zip(rows.time_us, rows[f"c{axis}"], curve, strict=True):
                yield weights | {"axis": axis, "time_us": time_us, "measured": measured, "virtual": virtual}


def conclude_decays(values: DataFrame) -> StudyResult:
    """Compare the lattice with the published decay curves, from the rows of `decay_curves`."""
    points = values.assign(error=(values.virtual - values.measured).abs())
    curves = points.groupby([*ANISOTROPY, "axis"]).error.agg(rms)
    table = curves.unstack().add_prefix("rms_").assign(largest=points.groupby(ANISOTROPY).error.max())
    return StudyResult(
        "Does the virtual lattice predict measured decay curves?",
        f"With nothing fitted, the lattice differs from {len(curves)} measured curves of decaying "
        f"magnetisation by {rms(points.error):.3f} (root mean square), and by {points.error.max():.2f} at "
        "worst.",
        table.reset_index(),
        "The difference between the virtual lattice and the measurement, for each Hamiltonian and each axis.",
        "The fraction of a magnetisation along x, y or z that is left under "
        f"Σ d (ξx IxIx + ξy IyIy + ξz IzIz). {CREDIT} measured the points. Lines are the virtual lattice.",
        [
            "The measured values come from github.com/tgzhou98/Quench-Random-Spin (MIT licence, copyright "
            "2023 tgzhou98). The sample is adamantane. The curves, the times and ξx are the authors', and "
            "ξy and ξz follow from their ξz = 0.2 and ξx + ξy + ξz = 0.",
            "The lines come from the dynamics that make the virtual kernels. They have ideal pulses and no "
            "relaxation, so a magnetisation that the Hamiltonian conserves stays at 1, where the measured "
            "one sinks slowly.",
        ],
        [
            "These curves are two-point correlations. They test the couplings and the classical dynamics, "
            "but not the high coherence orders under these Hamiltonians."
        ],
    )
