"""Spin counting from a notebook, with the same code as the workflow."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.discovery.folders import only_entry
from spinkernel.ingest.projection.acquisition import Acquisition
from spinkernel.ingest.projection.reading import read_acquisition
from spinkernel.ingest.projection.values import kernel_values, tabulated_values
from spinkernel.ingest.quality.counting import fit_outcome
from spinkernel.ingest.quality.diagnosis import diagnose
from spinkernel.ingest.quality.kernel_states import named_findings
from spinkernel.ingest.quality.spin_counting import count_rows, count_table, spectrum_table
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper.published import SWEEPS_FOLDER
from spinkernel.schedules.sweeps import schedule_from_arrays
from spinkernel.vendors.fids import Fids

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DEFAULTS = FitSettings()
# The paper's, as in the workflow's default config.
_CYCLE_US = 60.0


def count_spins(
    folder: str | PathLike[str],
    *,
    cycle_us: float = _CYCLE_US,
    dead_time_us: float = _DEFAULTS.dead_time_us,
    window_us: float | None = _DEFAULTS.window_us,
) -> pd.DataFrame:
    """Return the cluster sizes of one acquisition, without running the workflow.

    This is `SpinCounting.from_folder(folder).table`. That class also has the spectra, kernels and plots.

    Args:
        folder: A folder as in `raw_data/`: a `schedule.csv` with FIDs or with a column `value`, and
            optionally a `regions.csv`.
        cycle_us: The length of one cycle, where the schedule has no column `cycle_us`.
        dead_time_us: How much of the start of each FID is skipped, after the digital filter's delay.
        window_us: How much of each FID is used after the line's top. None follows the line to its end.

    Returns:
        A row for each region and N, with the columns `region` (empty for the whole sample), `cycles`,
        `time_us`, `echo_height`, `cluster_size`, `cluster_size_error`, `gaussian_cluster_size`,
        `gaussian_cluster_size_error`, `note` and `source`. A size that is withheld is NaN, and `note` says
        why.

    Raises:
        InputError: If the folder cannot be read, or its data do not belong to its schedule.
    """
    return SpinCounting.from_folder(
        folder, cycle_us=cycle_us, dead_time_us=dead_time_us, window_us=window_us
    ).table


def published_sweeps_folder() -> Path:
    """Return the folder of six measured phase sweeps of adamantane, for `count_spins` and `SpinCounting`.

    They are measurements of Li, Zhou, Wu et al., arXiv:2406.07625. The folder's README.md describes them.
    """
    return SWEEPS_FOLDER


class SpinCounting:
    """The analysis of one spin-counting experiment: cluster sizes, spectra, kernels and plots.

    Make it with `from_folder`, `from_fids` or `from_values`. Each raises `InputError` for data that cannot
    be read, or that do not belong to their phases. For example::

        counting = SpinCounting.from_folder("raw_data/glycine")
        counting.table
        counting.plot_growth()

    The plots are plain matplotlib figures. To have a notebook show them, run `%matplotlib inline` first.
    """

    def __init__(self, acquisition: Acquisition, settings: FitSettings, cycle_us: float) -> None:
        """Fit each N of the acquisition and count its spins. Raises `InputError` if any N is refused."""
        if acquisition.schedule.components > 1:
            raise InputError(f"{acquisition.folder}: spins are counted with one component, and it has two")
        if not 0 < cycle_us < np.inf:
            raise InputError(f"cycle_us must be above 0, not {cycle_us}")
        self._acquisition, self._diagnoses = acquisition, diagnose(acquisition, settings)
        for diagnosis in self._diagnoses:
            if diagnosis.refusal:
                raise InputError(diagnosis.refusal)
        names = [KernelId(acquisition.source, 1, each.cycles) for each in self._diagnoses]
        outcomes = [fit_outcome(name, [(acquisition, self._diagnoses)], settings)[0] for name in names]
        self._rows = count_rows(outcomes, cycle_us)

    @classmethod
    def from_folder(
        cls,
        folder: str | PathLike[str],
        *,
        cycle_us: float = _CYCLE_US,
        dead_time_us: float = _DEFAULTS.dead_time_us,
        window_us: float | None = _DEFAULTS.window_us,
    ) -> Self:
        """Analyse a folder as in `raw_data/`. The arguments are those of `count_spins`."""
        settings, path = _settings(dead_time_us, window_us), Path(folder).expanduser()
        source = Source.PUBLISHED if path.resolve() == SWEEPS_FOLDER.resolve() else None
        return cls(read_acquisition(only_entry(path, source), settings), settings, cycle_us)

    @classmethod
    def from_fids(
        cls,
        fids: ArrayLike,
        phases_deg: ArrayLike,
        cycles: ArrayLike = 1,
        *,
        dwell_us: float,
        group_delay: float = 0,
        orders: Literal["even", "all"] = "even",
        regions: Mapping[str, tuple[float, float]] | None = None,
        cycle_us: float = _CYCLE_US,
        dead_time_us: float = _DEFAULTS.dead_time_us,
        window_us: float | None = _DEFAULTS.window_us,
    ) -> Self:
        """Analyse FIDs that are in memory, such as `read_fids(folder).data`.

        Args:
            fids: Complex, (rows, points), in the order acquired.
            phases_deg: Each row's phase shift between excitation and reconversion, with the echo at 0.
            cycles: Each row's N, or one N for all. A row with 0 is a plain reference FID.
            dwell_us: The time between points.
            group_delay: The digital filter's delay, in points.
            orders: "even" for a double-quantum sequence, or "all" for a single-quantum one.
            regions: The peaks to count separately, each with its two ends as offsets from the carrier in kHz.
            cycle_us: The length of one cycle.
            dead_time_us: As for `count_spins`.
            window_us: As for `count_spins`.
        """
        schedule, data = schedule_from_arrays(phases_deg, cycles, orders), np.asarray(fids, complex)
        if data.ndim != 2 or len(data) != len(schedule) or not np.isfinite(data).all():
            raise InputError(f"fids must be finite, with a row for each of the {len(schedule):,} phases")
        if not (0 < dwell_us < np.inf and 0 <= group_delay < np.inf):
            raise InputError("dwell_us must be above 0, and group_delay cannot be negative")
        settings = _settings(dead_time_us, window_us)
        ranges = {name: [(min(ends), max(ends))] for name, ends in (regions or {}).items()}
        recorded = Fids(data, dwell_us / 1e6, 0, 1, group_delay)
        return cls(kernel_values(recorded, schedule, "the FIDs", settings, ranges), settings, cycle_us)

    @classmethod
    def from_values(
        cls,
        values: ArrayLike,
        phases_deg: ArrayLike,
        cycles: ArrayLike = 1,
        *,
        errors: ArrayLike | None = None,
        orders: Literal["even", "all"] = "even",
        cycle_us: float = _CYCLE_US,
    ) -> Self:
        """Analyse signals that are integrated already.

        Args:
            values: The real signal of each row, in any unit, in the order acquired.
            phases_deg: As for `from_fids`.
            cycles: As for `from_fids`.
            errors: The standard error of each value, or one for all. With None, it is estimated from the
                rows.
            orders: As for `from_fids`.
            cycle_us: The length of one cycle.
        """
        schedule = schedule_from_arrays(phases_deg, cycles, orders, values, errors)
        return cls(tabulated_values(schedule, "the values"), _DEFAULTS, cycle_us)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The cluster sizes, with a row for each region and N. See `count_spins`."""
        return _frame(count_table(self._rows, self._acquisition.source))

    @cached_property
    def spectra(self) -> pd.DataFrame:
        """The multiple-quantum spectra, with a row for each region, N and coherence `order`.

        `intensity` and `intensity_error` are the fit's, and `plain_intensity` is a plain Fourier transform.
        """
        return _frame(spectrum_table(self._rows, self._acquisition.source))

    @cached_property
    def sweeps(self) -> pd.DataFrame:
        """The signal against the phase, with a line for each `row` of the schedule whose N is above 0.

        `value`, `value_error` and `fitted` are scaled so that the echo is 1, with the drift of the gain taken
        out. `kept` is False for a row that the fit dropped.
        """
        parts = [
            {
                "row": each.points.rows,
                "cycles": each.cycles,
                "phase_deg": each.points.phase_deg,
                "value": each.points.values,
                "value_error": each.points.errors,
                "fitted": each.points.fitted,
                "kept": each.points.kept,
            }
            for each in self._diagnoses
        ]
        return pd.concat(map(pd.DataFrame, parts), ignore_index=True)

    @property
    def kernels(self) -> dict[int, FourierKernel]:
        """The kernel of each N, as `load_kernel` would give it. One that is incomplete cannot be called."""
        return {each.cycles: each.kernel for each in self._diagnoses if each.kernel}

    @property
    def findings(self) -> list[str]:
        """Sentences on what was found in the data, such as a background, drift or dropped rows."""
        return named_findings({f"N = {each.cycles}": each.findings for each in self._diagnoses})

    def plot_growth(self) -> "Figure":
        """Return a matplotlib figure of the cluster sizes, the echo heights and the last spectrum."""
        from spinkernel.figures.spin_counting import cluster_growth_figure

        return cluster_growth_figure(self._rows, self._acquisition.source)

    def plot_quality(self) -> "Figure":
        """Return the quality page's matplotlib figure: the points with their fit, the FIDs and the drift."""
        from spinkernel.figures.quality import quality_figure

        return quality_figure(self._acquisition, self._diagnoses)


def _settings(dead_time_us: float, window_us: float | None) -> FitSettings:
    """Return the fit's default settings with this dead time and window, or raise `InputError`."""
    if not (0 <= dead_time_us < np.inf and (window_us is None or 0 < window_us < np.inf)):
        raise InputError("dead_time_us cannot be negative, and window_us must be above 0 or None")
    return FitSettings(dead_time_us=dead_time_us, window_us=window_us)


def _frame(columns: Mapping[str, list[object]]) -> pd.DataFrame:
    """Make a result table of the workflow into a DataFrame of one sample, with NaN for what is unknown."""
    types = {"region": str, "note": str, "source": str, "cycles": int, "order": int}
    frame = pd.DataFrame(columns).drop(columns="sample")
    return frame.astype({name: types.get(name, float) for name in frame})
