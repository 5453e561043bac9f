"""An acquisition at a glance. There is one per folder, so it has fixed margins and few ticks, for speed."""

from itertools import compress
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, MultipleLocator

from spinkernel.figures.spin_counting import highest_visible_order
from spinkernel.figures.style import BLUE, COLOURS, GREY, PAGE_WIDTH, VERMILION, new_figure
from spinkernel.ingest.projection.acquisition import Acquisition, FidExamples, RefusedFolder
from spinkernel.ingest.quality.diagnosis import Diagnosis
from spinkernel.ingest.quality.plain_transform import plain_transform
from spinkernel.kernels.identity import Source

# Half the width of the 95% band, in standard errors.
_BAND = 1.96
# As shares of the width, and then in inches.
_COLUMN, _GAP = 0.335, 0.095
_MARGIN, _ROW = 0.42, 1.7


def quality_figure(folder: Acquisition | RefusedFolder, diagnoses: list[Diagnosis]) -> Figure:
    """Draw a folder's points with their fit, its FIDs and spectrum, its drift and its residuals.

    A folder that was refused before it gave values gets its FIDs as they were stored.
    """
    if isinstance(folder, RefusedFolder):
        figure = _labelled_figure(2.4, folder.source)
        _draw_stored_fids(figure, folder)
        return figure
    acquisition, rows_below = folder, 2 if folder.examples else 1
    figure = _labelled_figure(2.7 + _ROW * rows_below, folder.source)
    top, middle, bottom = (_MARGIN + _ROW * rows_below, 2.0), (_MARGIN + _ROW, 1.15), (_MARGIN, 1.15)
    colours = _colours(len(diagnoses))
    if acquisition.schedule.components == 1:
        points = _panel(figure, top, 0, "phase x − x′ (°)", "k", columns=2)
        beside = _panel(figure, top, 2, "coherence order", "intensity")
        beside.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 4, 10]))
    else:
        points = _panel(figure, top, 0, "distance of x from x′ (°)", "k", columns=2)
        beside = _panel(figure, top, 2, "k, fitted", "k, measured")
    if examples := acquisition.examples:
        _draw_fids(_panel(figure, middle, 0, "time (µs)", "FID, real part (%)"), acquisition, examples)
        _draw_line(
            _panel(figure, middle, 1, "offset from the carrier (kHz)", "magnitude", columns=2), examples
        )
    row_label = "FID number" if examples else "row number"
    _draw_drift(_panel(figure, bottom, 0, row_label, "drift"), acquisition, diagnoses)
    residuals = _panel(figure, bottom, 1, row_label, "residual / noise", columns=2)
    residuals.axhspan(-_BAND, _BAND, color=GREY, alpha=0.15, linewidth=0)
    is_fitted = [each.curve is not None and not each.refusal for each in diagnoses]
    for index, (diagnosis, colour) in enumerate(zip(diagnoses, colours, strict=True)):
        rows = diagnosis.points
        # Of a long list, every few N are named, and their colours run in order.
        label = "" if index % -(-len(diagnoses) // len(COLOURS)) else f"N = {diagnosis.cycles}"
        if not is_fitted[index]:
            # A failed fit must not rescale what was measured. Mere noise would dwarf the other N.
            if diagnosis.refusal or not any(is_fitted):
                label = label and f"{label}, no fit"
                points.plot(rows.phase_deg, acquisition.values[rows.rows], "+", color=colour, label=label)
            continue
        if acquisition.schedule.components == 1:
            _draw_one_component(points, diagnosis, colour, label)
            _draw_orders(beside, acquisition, diagnosis, colour)
        else:
            _draw_two_components(points, beside, diagnosis, colour, label)
        # A dropped row may be hundreds of times the noise off, and would flatten the others.
        misfit = ((rows.values - rows.fitted) / rows.errors)[rows.kept]
        residuals.plot(rows.rows[rows.kept] + 1, misfit, ".", color=colour, markersize=2)
    _mark_dropped(points, list(compress(diagnoses, is_fitted)))
    if not any(is_fitted):
        for axes in (beside, residuals):
            axes.set(xticks=[], yticks=[])
            axes.text(0.5, 0.5, "no fit", ha="center", color=GREY, transform=axes.transAxes)
    if 60 < np.ptp(points.get_xlim()) < 450:
        points.xaxis.set_major_locator(MultipleLocator(45 if np.ptp(points.get_xlim()) > 150 else 30))
    if points.get_legend_handles_labels()[0]:
        _legend(points, loc="lower left", bbox_to_anchor=(0, 1), ncols=len(COLOURS) + 1, handletextpad=0.2)
    return figure


def _labelled_figure(height: float, source: Source) -> Figure:
    """Return an empty figure, `height` inches high, that names the data's source in its corner."""
    figure = new_figure(PAGE_WIDTH, height, layout=None)
    figure.text(0.98, 0.99, f"{source} data", ha="right", va="top", weight="bold")
    return figure


def _colours(count: int) -> list[Any]:
    """Return a colour for each N: the shared palette or, for more than it has, a run of viridis."""
    return list(
        COLOURS[:count] if count <= len(COLOURS) else colormaps["viridis"](np.linspace(0, 0.9, count))
    )


def _panel(
    figure: Figure, rise: tuple[float, float], column: int, x_label: str, y_label: str, columns: int = 1
) -> Axes:
    """Add labelled axes in one of three columns. `rise` is their bottom and height, in inches."""
    width, (bottom, height) = columns * _COLUMN - _GAP, np.divide(rise, figure.get_figheight())
    axes = figure.add_axes((0.075 + _COLUMN * column, bottom, width, height))
    below, beside = 0.24 / (height * figure.get_figheight()), 0.055 / width
    for axis, label, place in ((axes.xaxis, x_label, (0.5, -below)), (axes.yaxis, y_label, (-beside, 0.5))):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_label_text(label)
        axis.set_label_coords(*place)
    # A title left to place itself measures every tick label.
    axes.set_title("", y=1)
    return axes


def _legend(axes: Axes, loc: Any = "upper right", **placing: Any) -> None:
    axes.legend(loc=loc, handlelength=1, borderaxespad=0.2, labelspacing=0.2, columnspacing=0.8, **placing)


def _draw_one_component(axes: Axes, diagnosis: Diagnosis, colour: Any, label: str) -> None:
    """Draw the points on the fitted curve and its band."""
    points, curve = diagnosis.points, diagnosis.curve
    assert curve is not None
    band = _BAND * curve.errors
    axes.fill_between(
        curve.phase_deg, curve.values - band, curve.values + band, color=colour, alpha=0.25, lw=0
    )
    axes.plot(curve.phase_deg, curve.values, color=colour, linewidth=0.7)
    axes.plot(points.phase_deg[points.kept], points.values[points.kept], ".", color=colour, label=label)


def _draw_orders(axes: Axes, acquisition: Acquisition, diagnosis: Diagnosis, colour: Any) -> None:
    """Draw the multiple-quantum spectrum of the fit as a line, and that of a plain transform as dots."""
    assert diagnosis.kernel is not None
    orders, intensities = diagnosis.kernel.settings["orders"], diagnosis.kernel.settings["intensities"]
    highest = max(highest_visible_order(orders, intensities), axes.get_xlim()[1] if axes.lines else 0)
    axes.plot(orders, intensities, color=colour, linewidth=0.7)
    axes.plot(*plain_transform([acquisition], diagnosis.cycles, diagnosis.shift_deg), ".", color=colour)
    axes.set_xlim(-highest / 25, highest)


def _draw_two_components(axes: Axes, beside: Axes, diagnosis: Diagnosis, colour: Any, label: str) -> None:
    """Draw each point on its own band, since a kernel of three angles has no one curve."""
    points = diagnosis.points
    beside.axline((0, 0), (1, 1), color=GREY, linewidth=0.6)
    # One line that NaN breaks into bars draws far faster than a line for each.
    bars = points.fitted[:, None] + np.outer(points.fitted_errors, [-_BAND, _BAND, np.nan])
    axes.plot(points.phase_deg.repeat(3), bars.ravel(), color=GREY, alpha=0.5, lw=2.5, solid_capstyle="butt")
    style = {"marker": ".", "linestyle": "", "markersize": 2, "color": colour}
    axes.plot(points.phase_deg[points.kept], points.values[points.kept], label=label, **style)
    beside.plot(points.fitted[points.kept], points.values[points.kept], **style)
    beside.plot(points.fitted[~points.kept], points.values[~points.kept], "x", color="black")


def _mark_dropped(axes: Axes, diagnoses: list[Diagnosis]) -> None:
    """Cross out the dropped rows, at the edge of the panel if they lie beyond it."""
    dropped = [
        (phase, value)
        for points in (diagnosis.points for diagnosis in diagnoses)
        for phase, value in zip(points.phase_deg[~points.kept], points.values[~points.kept], strict=True)
    ]
    if dropped:
        phases, values = np.transpose(dropped)
        low, high = axes.get_ylim()
        values = np.clip(values, min(low, -0.1), max(high, 1.1))
        axes.plot(phases, values, "x", color="black", markersize=5, label="dropped")


def _draw_fids(axes: Axes, acquisition: Acquisition, examples: FidExamples) -> None:
    """Draw the example FIDs and the background, in the phase and on the scale of the first one's top."""
    schedule, first = acquisition.schedule, examples.fids[0]
    scale = 100 / (first[np.abs(first).argmax()] or 1)
    for row, fid in zip(examples.rows, (scale * examples.fids).real, strict=True):
        kind = "echo" if schedule.is_echo[row] else f"k = {acquisition.values[row]:z.2f}".replace("-", "−")
        axes.plot(examples.times_us, fid, lw=0.7, label="reference" if schedule.is_reference[row] else kind)
    if examples.background.any():
        axes.plot(examples.times_us, (scale * examples.background).real, "k--", lw=0.7, label="background")
    axes.axvspan(*examples.window_us, color=GREY, alpha=0.15, linewidth=0)
    _legend(axes)


def _draw_line(axes: Axes, examples: FidExamples) -> None:
    """Draw the spectrum of the sample's line, of its components if it has several, and the regions."""
    frequencies = examples.frequencies_khz
    spectra = examples.spectra / np.maximum(examples.spectra.max(axis=1, keepdims=True), 1e-30)
    labels = ("sample", "falls first (larger clusters)", "falls last (smaller clusters)")
    for spectrum, label, colour in zip(spectra, labels, ("black", VERMILION, BLUE), strict=False):
        axes.plot(frequencies, spectrum, color=colour, linewidth=0.7, label=label)
    ends = list(frequencies[spectra[0] >= 0.08][[0, -1]])
    for name, ranges in examples.regions.items():
        for low, high in ranges:
            axes.axvspan(low, high, color=GREY, alpha=0.15, linewidth=0)
            ends += [low, high]
        axes.text(sum(ranges[0]) / 2, 1.04, name, ha="center", fontsize=7, clip_on=True)
    margin = np.ptp(ends) / 4 + frequencies[1] - frequencies[0]
    # NMR spectra are drawn with the frequency falling to the right.
    axes.set_xlim(min(max(ends) + margin, frequencies[-1]), max(min(ends) - margin, frequencies[0]))
    axes.set_ylim(0, 1.18)
    axes.xaxis.set_major_locator(MaxNLocator(9, steps=[1, 2, 5, 10]))
    if len(spectra) > 1:
        _legend(axes, loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderpad=0)


def _draw_drift(axes: Axes, acquisition: Acquisition, diagnoses: list[Diagnosis]) -> None:
    """Draw the fitted gain as a line, and the echoes' own heights and phases as dots."""
    for index, diagnosis in enumerate(diagnoses):
        points = diagnosis.points
        echoes = points.rows[acquisition.schedule.is_echo[points.rows]]
        if len(echoes) == 0 or (index and diagnosis.curve is None):
            continue
        amplitudes = acquisition.amplitudes[echoes]
        heights, phases = np.abs(amplitudes), np.unwrap(np.angle(amplitudes))
        if not diagnosis.refusal:
            axes.plot(points.rows + 1, 100 * (points.gain - 1), color=BLUE, linewidth=0.7)
        axes.plot(echoes + 1, 100 * (heights / np.median(heights) - 1), ".", color=BLUE, label="gain (%)")
        if acquisition.has_fids:
            drift_deg = np.degrees(phases - np.median(phases))
            axes.plot(echoes + 1, drift_deg, "+", color=VERMILION, label="phase (°)")
        if axes.get_legend() is None:
            _legend(axes, loc="best")


def _draw_stored_fids(figure: Figure, folder: RefusedFolder) -> None:
    """Draw the largest FID, and the size of each."""
    if not len(folder.sizes):
        figure.text(0.5, 0.5, "no FIDs could be read", ha="center", color=GREY)
        return
    scaled = 100 * folder.largest_fid / (np.abs(folder.largest_fid).max() or 1)
    fid = _panel(figure, (_MARGIN, 1.7), 0, "time (µs)", "largest FID (%)")
    fid.plot(folder.times_us, scaled.real, linewidth=0.7, label="real")
    fid.plot(folder.times_us, scaled.imag, linewidth=0.7, label="imaginary")
    _legend(fid)
    rows = _panel(figure, (_MARGIN, 1.7), 1, "FID number", "size (% of largest)", columns=2)
    rows.plot(np.arange(len(folder.sizes)) + 1, 100 * folder.sizes / (folder.sizes.max() or 1), ".")
    rows.set_ylim(0, 105)
