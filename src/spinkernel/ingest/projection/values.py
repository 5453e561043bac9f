"""From FIDs, or from a table of integrals, to signed values with their errors."""

from dataclasses import replace

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.projection.acquisition import Acquisition, FidExamples
from spinkernel.ingest.projection.background import energy
from spinkernel.ingest.projection.line_shape import NEGLIGIBLE_SHARE, Components, find_components
from spinkernel.ingest.projection.matched_filter import (
    Exponential,
    MatchedFilter,
    decay_time,
    matched_filter,
    region_shape,
)
from spinkernel.ingest.projection.record import Record, first_point, prepare_record
from spinkernel.kernels.identity import Source
from spinkernel.schedules.regions import Regions
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

# Signal of this many times the noise gives the phase to 1.4°, which costs a value 0.03% of its size.
_SIGNAL_FOR_A_PHASE = 40
# Up to this share of the echo, a background that cannot be told from the sample only widens the errors.
_MOST_AMBIGUOUS_SHARE = 0.05
# A window within this share of the line's decay time sees the whole magnetisation, whatever shapes follow.
_START_OF_THE_LINE = 0.2
_REMEDIES = (
    "If the spectrum on the folder's page shows several peaks, name them in regions.csv. If the sequence has "
    "no z-filter, set ingest.window_us to a few µs"
)
_SEVERAL_SHAPES = (
    "the line shape changes with the phase, so no one number stands for the whole sample. Most likely it has "
    f"several components; an overloaded receiver or an unsteady field also does this. {_REMEDIES}"
)
_AMBIGUOUS_BACKGROUND = (
    "the FIDs hold a signal that hardly varies with the phase, and is much like the sample's. It may be a "
    f"component of the sample or the probe's background, which a phase cycle would cancel. {_REMEDIES}"
)


def kernel_values(
    fids: Fids, schedule: Schedule, folder: str, settings: FitSettings, regions: Regions | None = None
) -> Acquisition:
    """Reduce each FID to one signed value, by the method of docs/ingest.md.

    Args:
        fids: the FIDs, in the order of the schedule. A stopped run is used as far as it went.
        schedule: what each FID measures.
        folder: the acquisition's name in messages.
        settings: the dead time and the window.
        regions: parts of the spectrum that also get values of their own.

    Raises:
        InputError: if the FIDs outnumber the rows, are too short or hold only noise, or if some N has no echo
            row. All else is for the fit to judge.
    """
    acquired, regions = schedule[: len(fids.data)], regions or {}
    try:
        _check_schedule(schedule, len(fids.data))
        record = prepare_record(fids, acquired, settings)
        whole = matched_filter(record, settings.window_us, with_background=True)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from error
    start = first_point(fids, settings)
    empty = replace(
        _without_values(schedule, len(acquired), folder, Source.VIRTUAL if fids.virtual else Source.MEASURED),
        frequency_mhz=float(fids.frequency_mhz),
        scans=int(fids.scans),
        spiked=record.spiked,
        fingerprints=fids.data[:, start : start + 64].astype(np.complex64).sum(axis=1, dtype=complex),
    )
    whole, acquisition, phases, components = _whole_sample(empty, record, whole, settings.window_us)
    shapes = {name: region_shape(record, whole, ranges) for name, ranges in regions.items()}
    return replace(
        acquisition,
        offset_error=float(whole.offset_error),
        findings=acquisition.findings + _findings(record, whole, settings, is_mixed=bool(components)),
        examples=_examples(acquisition, fids, record, whole, components, regions),
        regions={
            name: None if shape is None else _projected(empty, record, shape, phases)[0]
            for name, shape in shapes.items()
        },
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
    errors = np.full(len(schedule), np.nan) if schedule.value_errors is None else schedule.value_errors
    amplitudes = schedule.values.astype(complex)
    empty = replace(_without_values(schedule, len(schedule), folder, source), fingerprints=amplitudes)
    return _divided_by_echoes(empty, amplitudes, schedule.values, errors)


def _without_values(schedule: Schedule, acquired: int, folder: str, source: Source) -> Acquisition:
    """Return an acquisition of the schedule's first rows, whose arrays are still zero."""
    cycles, counts = np.unique(schedule.cycles[~schedule.is_reference], return_counts=True)
    scheduled, zeros = dict(zip(cycles.tolist(), counts.tolist(), strict=True)), np.zeros(acquired)
    return Acquisition(
        folder, source, schedule[:acquired], scheduled, zeros, zeros, zeros, zeros, zeros, zeros > 0, zeros
    )


def _projected(
    empty: Acquisition, record: Record, shape: np.ndarray, phases: np.ndarray | None = None
) -> tuple[Acquisition, np.ndarray]:
    """Project each FID on a shape. Return the acquisition, and the receiver's phase at each row in radians.

    `empty` is the acquisition without its values. A region is given the `phases` of the whole spectrum. Its
    own would follow its neighbours' tails wherever its own signal is weak.
    """
    amplitudes = record.rows @ shape.conj()
    errors, cycles = record.noise.along(shape) * record.relative_noise, empty.schedule.cycles
    smoothed = np.zeros(len(cycles))
    if phases is None:
        phases = np.zeros(len(cycles))
        for rows in (cycles == count for count in empty.rows_scheduled if count in cycles):
            scaled = amplitudes[rows] * empty.sound[rows] / np.median(errors[rows])
            phases[rows], smoothed[rows] = _follow_phase(scaled)
    signed = (amplitudes * np.exp(-1j * phases)).real
    phased = replace(empty, phases_deg=np.degrees(smoothed))
    return _divided_by_echoes(phased, amplitudes, signed, errors), phases


def _divided_by_echoes(
    empty: Acquisition, amplitudes: np.ndarray, signed: np.ndarray, errors: np.ndarray
) -> Acquisition:
    """Fill in the values: the signed amplitudes of each N over the level of its echo."""
    schedule, levels = empty.schedule, np.full(len(signed), np.nan)
    is_echo, least = schedule.is_echo, 1e-12 * np.abs(signed).max() + 1e-300
    for cycles in np.unique(schedule.cycles[~schedule.is_reference]):
        rows = schedule.cycles == cycles
        used = rows & empty.sound
        levels[rows] = _echo_level(signed[used], is_echo[used], np.fmax(np.median(errors[rows]), least))
    sizes = np.abs(levels)
    return replace(empty, values=signed / levels, errors=errors / sizes, levels=sizes, amplitudes=amplitudes)


def _whole_sample(
    empty: Acquisition, record: Record, whole: MatchedFilter, window_us: float | None
) -> tuple[MatchedFilter, Acquisition, np.ndarray, Components | None]:
    """Project the FIDs, and withhold the values if the sample has more than one line shape.

    `whole` is the filter that avoids the background. If that background may be part of the sample, a filter
    that keeps it takes its place. Returns the filter that was used, the values, the receiver's phase at each
    row, and the components if any were found.
    """
    acquisition, phases = _projected(empty, record, whole.shape)
    echo = np.nanmax(acquisition.levels, initial=0)
    is_ambiguous = bool(whole.exponentials) and whole.offset_error > _MOST_AMBIGUOUS_SHARE * echo
    if not is_ambiguous and not _components(acquisition, phases, record):
        return whole, acquisition, phases, None
    plain = matched_filter(record, window_us, with_background=False)
    mixed, mixed_phases = _projected(empty, record, plain.shape)
    components = _components(mixed, mixed_phases, record)
    if not is_ambiguous and not components:
        # A true component shows with either filter. This was a background that changes with time.
        return whole, acquisition, phases, None
    is_short = plain.window.stop <= _START_OF_THE_LINE * decay_time(plain.line)
    if is_short and not _components(mixed, mixed_phases, record, plain.window.stop):
        finding = (
            "The FIDs hold more than one line shape. The values are those of their start, which "
            "ingest.window_us selects. They include any background, and a cluster size can be off by 10%."
        )
        return plain, replace(mixed, findings=[finding]), mixed_phases, components
    withheld = _SEVERAL_SHAPES if components else _AMBIGUOUS_BACKGROUND
    return plain, replace(mixed, withheld=withheld), mixed_phases, components


def _components(
    acquisition: Acquisition, phases: np.ndarray, record: Record, points: int | None = None
) -> Components | None:
    """Return the components at the lowest N that shows any, in the first `points` of the FIDs or in all."""
    for cycles in acquisition.rows_scheduled:
        rows = (acquisition.schedule.cycles == cycles) & acquisition.sound
        fids = record.rows[rows, :points]
        schedule, values = acquisition.schedule[rows], acquisition.values[rows]
        if components := find_components(fids, schedule, values, phases[rows], record.noise):
            return components
    return None


def _findings(record: Record, whole: MatchedFilter, settings: FitSettings, *, is_mixed: bool) -> list[str]:
    """Describe the background, clipping, field drift and a window that is too short.

    Overlapping peaks of a mixture move its mean frequency with the phase, which is no drift to report.
    """
    sentences = [
        _background_finding(exponential, record, decay_time(whole.line) * record.dwell_us)
        for exponential in whole.exponentials
        if exponential.share > NEGLIGIBLE_SHARE
    ]
    if record.clipped_rows:
        sentences.append(
            f"{record.clipped_rows:,} FIDs reach the receiver's limit. Their flat start was "
            "skipped, at a cost in noise. Lower the receiver's gain."
        )
    drift_khz = float(np.ptp(record.offsets_khz))
    # Half the drift turns the phase by this angle at the window's end, which costs about half its square.
    angle = np.pi * drift_khz * whole.window.stop * record.dwell_us / 1e3
    if not is_mixed and angle**2 / 2 > NEGLIGIBLE_SHARE:
        sentences.append(f"The field drifted over {1e3 * drift_khz:,.0f} Hz, which is corrected.")
    if settings.window_us and (share := energy(whole.line[: whole.window.stop]) / energy(whole.line)) < 1 / 2:
        sentences.append(
            f"ingest.window_us ({settings.window_us:g}) cuts the line short, which makes the values "
            f"{share**-0.5:.1f} times as noisy. With null, the window follows the line."
        )
    return sentences


def _background_finding(exponential: Exponential, record: Record, line_us: float) -> str:
    """Describe a part of the background, with a likely origin from its decay time beside the line's."""
    decay = f", with a decay time of {exponential.decay_us:,.0f} µs"
    if exponential.decay_us > 10 * record.rows.shape[1] * record.dwell_us:
        decay, origin = "", "It does not decay, like the receiver's offset or an interfering signal"
    elif exponential.is_like_the_line:
        origin = "It may come from the probe or from the sample, and the errors allow for both"
    elif exponential.decay_us > line_us:
        origin = "It outlasts the sample's line, as a mobile phase such as moisture does"
    else:
        origin = "It is shorter than the sample's line, as ring-down and the probe's own signal are"
    return (
        f"A background that does not vary with the phase was taken out: {exponential.share:.1%} of the "
        f"strongest FID's height, at {exponential.offset_khz:z.1f} kHz{decay}. {origin}."
    )


def _examples(
    acquisition: Acquisition,
    fids: Fids,
    record: Record,
    whole: MatchedFilter,
    components: Components | None,
    regions: Regions,
) -> FidExamples:
    """Collect a few FIDs, the background and the spectra for the quality page."""
    times_us = (np.arange(fids.data.shape[1]) - fids.group_delay) * record.dwell_us
    shown = slice(max(record.start - 8, 0), record.start + min(3 * whole.window.stop, len(whole.line)))
    background = np.zeros(len(times_us), complex)
    background[record.start :][: len(whole.line)] = whole.background_fid
    lines = np.array([whole.line, *(vars(components).values() if components else [])])
    lines = lines[:, : 2 * whole.window.stop] if components else lines
    points = max(2 * lines.shape[1], 2048)
    rows = _example_rows(acquisition.schedule, acquisition.values, acquisition.sound)
    return FidExamples(
        times_us=times_us[shown],
        rows=rows,
        fids=fids.data[rows, shown],
        background=background[shown],
        window_us=times_us[record.start :][whole.window][[0, -1]].tolist(),
        frequencies_khz=np.fft.fftshift(np.fft.fftfreq(points, record.dwell_us / 1e3)),
        spectra=np.abs(np.fft.fftshift(np.fft.fft(lines, points), axes=1)).astype(np.float32),
        regions=regions,
    )


def _check_schedule(schedule: Schedule, fids: int) -> None:
    """Raise `InputError` if there are more FIDs than rows, or some N has no echo row."""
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
    """Return the receiver's phase at each row, and a smoothed version of it, in radians.

    The amplitudes have a noise of 1. Values have either sign, so it is their squares that share a phase.
    """
    squares = amplitudes**2
    # Limit each row's weight. Otherwise one bad row could slip the unwrapping, and negate all later rows.
    limited = squares / np.maximum(1, np.abs(squares) / (_SIGNAL_FOR_A_PHASE / 2) ** 2)
    smoothed = np.unwrap(np.angle(_nearest_sums(limited))) / 2
    return smoothed + np.angle(_nearest_sums(squares) * np.exp(-2j * smoothed)) / 2, smoothed


def _nearest_sums(squares: np.ndarray) -> np.ndarray:
    """Return for each row the sum over the smallest neighbourhood that has enough signal for a phase."""
    totals, index = np.append(0, np.cumsum(squares)), np.arange(len(squares))
    sums = squares
    for reach in 2 ** np.arange(len(squares).bit_length() + 1):
        wider = totals[np.minimum(index + reach + 1, len(squares))] - totals[np.maximum(index - reach, 0)]
        sums = np.where(np.abs(sums) < _SIGNAL_FOR_A_PHASE**2, wider, sums)
    return sums


def _echo_level(signed: np.ndarray, is_echo: np.ndarray, noise: float) -> float:
    """Return the median echo with its sign or, if the echo rows are weak, the level of the strongest rows."""
    if not len(signed):
        return noise
    top = np.sort(np.abs(signed))[-2:][0]
    echo = np.quantile(signed[is_echo], 0.5, method="nearest") if is_echo.any() else 0
    if abs(echo) > max(top / 2, noise):
        return float(echo)
    # A kernel's intensities are positive, and so is the mean of its cube.
    return float(np.copysign(max(top, noise), np.sum(np.clip(signed, -top, top) ** 3)))


def _example_rows(schedule: Schedule, values: np.ndarray, sound: np.ndarray) -> np.ndarray:
    """Choose the first reference and, of the lowest N, an echo, the row nearest k = ½ and the lowest row."""
    lowest = schedule.cycles[~schedule.is_reference].min(initial=schedule.cycles.max())
    rows = np.flatnonzero((schedule.cycles == lowest) & sound & np.isfinite(values))
    picks = [np.flatnonzero(schedule.is_reference), rows[schedule.is_echo[rows]]]
    picks += [rows[np.argsort(np.abs(values[rows] - 0.5))], rows[np.argsort(values[rows])]]
    return np.array(list(dict.fromkeys(int(each[0]) for each in picks if len(each))) or [0])
