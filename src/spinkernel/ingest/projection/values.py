"""From FIDs and their schedule to signed values with uncertainties."""

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.projection.acquisition import Acquisition
from spinkernel.ingest.projection.signal import Signal, measure_signal
from spinkernel.kernels.identity import Source
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

# Signal of this many times the noise gives the phase to 1.4°, which costs a value 0.03% of its size.
_SIGNAL_FOR_A_PHASE = 40


def kernel_values(fids: Fids, schedule: Schedule, folder: str, settings: FitSettings) -> Acquisition:
    """Reduce each FID to one signed value. A stopped run is used as far as it went.

    `folder` names the acquisition. Raises `InputError` only if there is nothing to show: the FIDs outnumber
    the rows, are too short or are noise, or some N has no echo row. All else is for the fit to judge.
    """
    acquired = schedule[: len(fids.data)]
    try:
        _check_schedule(schedule, len(fids.data))
        signal = measure_signal(fids, acquired.cycles, settings)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from error
    values, levels = np.full((2, len(acquired)), np.nan)
    phases_deg = np.zeros(len(acquired))
    sound, is_echo = ~signal.spiked & ~acquired.skip, acquired.is_echo
    for cycles in np.unique(acquired.cycles[~acquired.is_reference]):
        rows = acquired.cycles == cycles
        noise = float(np.median(signal.errors[rows]))
        phases, course = _follow_phase(signal.amplitudes[rows] * sound[rows] / noise)
        signed = (signal.amplitudes[rows] * np.exp(-1j * phases)).real
        level = _echo_level(signed[sound[rows]], is_echo[rows & sound], noise)
        values[rows], levels[rows], phases_deg[rows] = signed / level, abs(level), np.degrees(course)
    times_us = (np.arange(fids.data.shape[1]) - fids.group_delay) * fids.dwell_s * 1e6
    shown = slice(max(signal.window.start - 8, 0), 4 * signal.window.stop - 3 * signal.window.start)
    examples = _example_rows(acquired, values, sound)
    counted, counts = np.unique(schedule.cycles[~schedule.is_reference], return_counts=True)
    return Acquisition(
        folder=folder,
        source=Source.VIRTUAL if fids.virtual else Source.MEASURED,
        frequency_mhz=float(fids.frequency_mhz),
        scans=int(fids.scans),
        rows_scheduled=dict(zip(counted.tolist(), counts.tolist(), strict=True)),
        clipped_rows=signal.clipped_rows,
        window_us=times_us[signal.window][[0, -1]].tolist(),
        foreign=signal.foreign,
        offset_error=float(signal.offset_error),
        schedule=acquired,
        values=values,
        errors=signal.errors / levels,
        levels=levels,
        phases_deg=phases_deg,
        amplitudes=signal.amplitudes,
        spiked=signal.spiked,
        fingerprints=signal.fingerprints,
        times_us=times_us[shown],
        foreign_fid=signal.foreign_fid[shown],
        example_rows=examples,
        example_fids=fids.data[examples, shown],
        findings=_findings(signal),
    )


def tabulated_values(schedule: Schedule, folder: str, source: Source = Source.MEASURED) -> Acquisition:
    """Make an acquisition of a schedule that holds integrated signals in `schedule.values`.

    Each N is divided by its echo. The errors are NaN if the schedule states none, and the fit then estimates
    the noise from the rows. Raises `InputError` if some N has no echo row, or all values are zero.
    """
    assert schedule.values is not None
    try:
        _check_schedule(schedule, len(schedule))
    except InputError as error:
        raise InputError(f"{folder}: {error}") from error
    if not schedule.values.any():
        raise InputError(f"{folder}: no signal: every value in schedule.csv is 0")
    stated = np.full(len(schedule), np.nan) if schedule.value_errors is None else schedule.value_errors
    levels = np.full(len(schedule), np.nan)
    for cycles in np.unique(schedule.cycles[~schedule.is_reference]):
        rows = schedule.cycles == cycles
        used = rows & ~schedule.skip
        noise = np.fmax(np.median(stated[rows]), 1e-12 * np.abs(schedule.values).max())
        levels[rows] = _echo_level(schedule.values[used], schedule.is_echo[used], noise)
    counted, counts = np.unique(schedule.cycles[~schedule.is_reference], return_counts=True)
    return Acquisition(
        folder=folder,
        source=source,
        frequency_mhz=0.0,
        scans=0,
        rows_scheduled=dict(zip(counted.tolist(), counts.tolist(), strict=True)),
        clipped_rows=0,
        window_us=[0, 0],
        foreign=[],
        offset_error=0.0,
        schedule=schedule,
        values=schedule.values / levels,
        errors=stated / np.abs(levels),
        levels=np.abs(levels),
        phases_deg=np.zeros(len(schedule)),
        amplitudes=schedule.values.astype(complex),
        spiked=np.zeros(len(schedule), bool),
        fingerprints=schedule.values.astype(complex),
        times_us=np.zeros(0),
        foreign_fid=np.zeros(0),
        example_rows=np.zeros(0, int),
        example_fids=np.zeros((0, 0)),
    )


def _findings(signal: Signal) -> list[str]:
    sentences = [
        f"A background was taken out: {decay.height:.1%} of the strongest FID's height, at "
        f"{decay.offset_khz:.3g} kHz, with a decay time of {decay.life_us:,.0f} µs."
        for decay in signal.foreign
    ]
    if signal.clipped_rows:
        sentences.append(
            f"{signal.clipped_rows:,} FIDs reach the receiver's limit. Their flat start was "
            "skipped, at a cost in noise. Lower the receiver's gain."
        )
    return sentences


def _check_schedule(schedule: Schedule, fids: int) -> None:
    if fids > len(schedule):
        raise InputError(f"more FIDs than rows: {fids:,} FIDs, but schedule.csv has {len(schedule):,} rows")
    if schedule.is_reference.all():
        raise InputError("schedule.csv has no echo row, only references: cycles is 0 throughout")
    for cycles in np.setdiff1d(schedule.cycles[~schedule.is_reference], schedule.cycles[schedule.is_echo]):
        raise InputError(
            f"schedule.csv has no echo row for N = {cycles}; a row with equal forward and backward angles is "
            "needed to set k(x, x) = 1. If the backward angles include the 90° of time reversal, take it out"
        )


def _follow_phase(amplitudes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The receiver's phase at each row, and its smoother course. The amplitudes have a noise of 1.

    Values have either sign, so it is their squares that share a phase.
    """
    squares = amplitudes**2
    # No single row may decide the course, lest a bad one turn it over and so negate all that follow.
    tamed = squares / np.maximum(1, np.abs(squares) / (_SIGNAL_FOR_A_PHASE / 2) ** 2)
    course = np.unwrap(np.angle(_nearest_sums(tamed))) / 2
    return course + np.angle(_nearest_sums(squares) * np.exp(-2j * course)) / 2, course


def _nearest_sums(squares: np.ndarray) -> np.ndarray:
    """For each row, the sum over as few of its neighbours as give a phase."""
    totals, index = np.append(0, np.cumsum(squares)), np.arange(len(squares))
    sums = squares
    for reach in 2 ** np.arange(len(squares).bit_length() + 1):
        wider = totals[np.minimum(index + reach + 1, len(squares))] - totals[np.maximum(index - reach, 0)]
        sums = np.where(np.abs(sums) < _SIGNAL_FOR_A_PHASE**2, wider, sums)
    return sums


def _echo_level(signed: np.ndarray, is_echo: np.ndarray, noise: float) -> float:
    """The median echo, with its sign. Where the echo rows are far from the strongest, the strongest rows."""
    if not len(signed):
        return noise
    top = np.sort(np.abs(signed))[-2:][0]
    echo = np.quantile(signed[is_echo], 0.5, method="nearest") if is_echo.any() else 0
    if abs(echo) > max(top / 2, noise):
        return float(echo)
    # A kernel's intensities are positive, and so is the mean of its cube.
    return float(np.copysign(max(top, noise), np.sum(np.clip(signed, -top, top) ** 3)))


def _example_rows(schedule: Schedule, values: np.ndarray, sound: np.ndarray) -> np.ndarray:
    """The first reference and, of the lowest N, the first echo, the row nearest k = ½ and the lowest row."""
    lowest = schedule.cycles[~schedule.is_reference].min(initial=schedule.cycles.max())
    rows = np.flatnonzero((schedule.cycles == lowest) & sound & np.isfinite(values))
    picks = [np.flatnonzero(schedule.is_reference), rows[schedule.is_echo[rows]]]
    picks += [rows[np.argsort(np.abs(values[rows] - 0.5))], rows[np.argsort(values[rows])]]
    return np.array(list(dict.fromkeys(int(each[0]) for each in picks if len(each))) or [0])
