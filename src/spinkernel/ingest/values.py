"""From FIDs and their schedule to signed kernel values with uncertainties."""

import numpy as np

from spinkernel.errors import InputError
from spinkernel.ingest.acquisition import Acquisition, Tally
from spinkernel.ingest.drift import follow_drift, neighbourhood_heights
from spinkernel.ingest.signal import Signal, measure_signal
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

WRONG_SCHEDULE = "schedule.csv does not belong to these data"
# Beyond noise, an echo may differ this much from its neighbours, and another row exceed them.
ECHO_TOLERANCE = 0.2
LEAST_SIGNAL_TO_NOISE = 3
_NOISE_MARGIN = 7


def kernel_values(
    fids: Fids, schedule: Schedule, folder: str, *, dead_time_us: float, window_us: float
) -> Acquisition:
    """`folder` names the acquisition, in errors too. A stopped run is used as far as it went."""
    try:
        _check_schedule(schedule, len(fids.data))
        signal = measure_signal(fids, dead_time_us=dead_time_us, window_us=window_us)
        acquired = schedule[: len(fids.data)]
        values, errors = np.full((2, len(acquired)), np.nan)
        tallies = []
        for cycles, scheduled in zip(*np.unique(schedule.cycles, return_counts=True), strict=True):
            rows = np.flatnonzero(acquired.cycles == cycles)
            if acquired.is_echo[rows].any():
                values[rows], errors[rows], figures = _normalise(signal, acquired, rows)
                tallies.append(Tally(int(cycles), int(scheduled), len(rows), **figures))
            elif cycles:
                tallies.append(Tally(int(cycles), int(scheduled), len(rows)))
    except InputError as error:
        raise InputError(f"{folder}: {error}") from error
    times_us = (np.arange(fids.data.shape[1]) - fids.group_delay) * fids.dwell_s * 1e6
    shown = slice(max(signal.window.start - 8, 0), 4 * signal.window.stop - 3 * signal.window.start)
    examples = _example_rows(acquired, values)
    return Acquisition(
        folder=folder,
        source="virtual" if fids.virtual else "measured",
        tallies=tallies,
        clipped_rows=signal.clipped_rows,
        window_us=times_us[signal.window][[0, -1]].tolist(),
        schedule=acquired,
        values=values,
        errors=errors,
        amplitudes=signal.amplitudes,
        fingerprints=signal.fingerprints,
        times_us=times_us[shown],
        example_rows=examples,
        example_fids=fids.data[examples, shown],
    )


def _check_schedule(schedule: Schedule, fids: int) -> None:
    if fids > len(schedule):
        raise InputError(f"more FIDs than rows: {fids:,} FIDs, but schedule.csv has {len(schedule):,} rows")
    if schedule.is_reference.all():
        raise InputError("schedule.csv has no echo row, only references: cycles is 0 throughout")
    for cycles in sorted(
        set(schedule.cycles.tolist()) - {0} - set(schedule.cycles[schedule.is_echo].tolist())
    ):
        raise InputError(
            f"schedule.csv has no echo row for N = {cycles}; "
            "a row with equal forward and backward angles is needed to set k(x, x) = 1"
        )


def _normalise(
    signal: Signal, schedule: Schedule, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, dict[str, float]]:
    """The values and errors of the rows of one N, and its figures for the tally."""
    is_echo = schedule.is_echo[rows]
    _check_echoes(signal, rows, rows[is_echo], schedule.cycles[rows[0]])
    references = np.flatnonzero(schedule.is_reference)
    track, averaged = follow_drift(
        rows[is_echo], signal.amplitudes[rows[is_echo]], signal.noise, np.concatenate([rows, references])
    )
    echo, echo_at_references = np.split(track, [len(rows)])
    gain, ratios = np.abs(echo), signal.amplitudes[rows] / echo
    # The imaginary part sees noise that the tails do not, such as jitter of the pulses' phase.
    imaginary = np.abs(ratios.imag * gain)[~is_echo]
    noise = max(signal.noise, 1.4826 * np.median(imaginary) if len(imaginary) >= 16 else 0)
    figures = {
        "noise": float(noise / gain.mean()),
        "gain_drift": float(np.ptp(gain) / gain.mean()),
        "phase_drift_deg": float(np.degrees(np.ptp(np.unwrap(np.angle(echo))))),
    }
    if len(references):
        echoes, plain = np.abs(echo_at_references).mean(), np.abs(signal.amplitudes[references]).mean()
        if echoes > (1 + ECHO_TOLERANCE) * plain + _NOISE_MARGIN * noise:
            raise InputError(f"{WRONG_SCHEDULE}: its references (cycles 0) are weaker than its echoes")
        figures["echo_height"] = float(echoes / plain)
    return ratios.real, noise / gain * np.sqrt(1 + ratios.real**2 / averaged), figures


def _check_echoes(signal: Signal, rows: np.ndarray, echo_rows: np.ndarray, cycles: int) -> None:
    """Echoes are the largest signals of their N, and alike."""
    heights = neighbourhood_heights(signal.amplitudes[echo_rows])
    expected = np.interp(rows, echo_rows, heights)
    excess = np.abs(signal.amplitudes[rows]) - expected
    is_echo = np.isin(rows, echo_rows)
    wrong = (
        np.where(is_echo, np.abs(excess), excess) > ECHO_TOLERANCE * expected + _NOISE_MARGIN * signal.noise
    )
    if wrong.any():
        first = wrong.argmax()
        raise InputError(
            f"{WRONG_SCHEDULE}, or the run went wrong: the echo rows of N = {cycles} are no echoes. "
            f"{wrong.sum():,} FID(s) are out of line, the first being FID {rows[first] + 1:,}, "
            f"which is much {'stronger' if excess[first] > 0 else 'weaker'} than the echoes around it"
        )
    if (ratio := np.median(heights) / signal.noise) < LEAST_SIGNAL_TO_NOISE:
        raise InputError(f"no signal at N = {cycles}: its echoes are only {ratio:.1f} times the noise")


def _example_rows(schedule: Schedule, values: np.ndarray) -> np.ndarray:
    """The first reference, the first echo, and the rows of the middle and the lowest value."""
    ranked = np.argsort(values)[: np.isfinite(values).sum()]
    firsts = [np.flatnonzero(kind)[:1] for kind in (schedule.is_reference, schedule.is_echo)]
    picks = np.concatenate([*firsts, ranked[len(ranked) // 2 :][:1], ranked[:1]])
    return np.array(list(dict.fromkeys(picks.tolist())) or [0])
