"""An acquisition at a glance. There is one per folder, so it has fixed margins and few ticks, for speed."""

from itertools import compress
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, MultipleLocator

from spinkernel.figures.style import BLUE, COLOURS, GREY, PAGE_WIDTH, VERMILION, new_figure
from spinkernel.ingest.projection.acquisition import Acquisition
from spinkernel.ingest.quality.diagnosis import Diagnosis
from spinkernel.ingest.quality.folder_page import Inspection
from spinkernel.vendors.fids import Fids

# Half the width of the 95% band, in standard errors.
_BAND = 1.96
_COLUMN, _GAP = 0.335, 0.095


def quality_figure(inspection: Inspection) -> Figure:
    """The points, the fit and the signal or, for a folder that is refused before that, the FIDs as stored."""
    acquisition, diagnoses = inspection.acquisition, inspection.diagnoses
    figure = new_figure(PAGE_WIDTH, 4.6 if acquisition else 2.4, layout=None)
    figure.text(0.98, 0.99, f"{inspection.entry.source} data", ha="right", va="top", weight="bold")
    if acquisition is None:
        _draw_stored_fids(figure, inspection.fids)
        return figure
    top, bottom = (0.53, 0.42), (0.095, 0.31)
    colours = _colours(len(diagnoses))
    if acquisition.schedule.components == 1:
        points = _panel(figure, top, 0, "phase x − x′ (°)", "k", columns=2)
        beside = _panel(figure, top, 2, "coherence order", "intensity")
        beside.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 4, 10]))
        draw = _draw_one_component
    else:
        points = _panel(figure, top, 0, "distance of x from x′ (°)", "k", columns=2)
        beside = _panel(figure, top, 2, "k, fitted", "k, measured")
        draw = _draw_two_components
    _draw_fids(_panel(figure, bottom, 0, "time (µs)", "FID, real part (% of largest)"), acquisition)
    _draw_drift(_panel(figure, bottom, 1, "FID number", "drift"), acquisition, diagnoses)
    residuals = _panel(figure, bottom, 2, "FID number", "residual / noise")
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
        draw(points, beside, diagnosis, colour, label)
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


def _colours(count: int) -> list[Any]:
    return list(
        COLOURS[:count] if count <= len(COLOURS) else colormaps["viridis"](np.linspace(0, 0.9, count))
    )


def _panel(
    figure: Figure, rise: tuple[float, float], column: int, x_label: str, y_label: str, columns: int = 1
) -> Axes:
    """`rise` is the panel's bottom and height."""
    width, height = columns * _COLUMN - _GAP, rise[1]
    axes = figure.add_axes((0.075 + _COLUMN * column, rise[0], width, height))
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


def _draw_one_component(axes: Axes, beside: Axes, diagnosis: Diagnosis, colour: Any, label: str) -> None:
    """The points on the fitted curve, and beside them its spectrum."""
    points, curve = diagnosis.points, diagnosis.curve
    assert curve is not None and diagnosis.coefficients is not None
    band = _BAND * curve.errors
    axes.fill_between(
        curve.phase_deg, curve.values - band, curve.values + band, color=colour, alpha=0.25, lw=0
    )
    axes.plot(curve.phase_deg, curve.values, color=colour, linewidth=0.7)
    axes.plot(points.phase_deg[points.kept], points.values[points.kept], ".", color=colour, label=label)
    intensities = diagnosis.coefficients[len(diagnosis.coefficients) // 2 :]
    beside.plot(2 * np.arange(len(intensities)), intensities, ".-", color=colour, linewidth=0.7)


def _draw_two_components(axes: Axes, beside: Axes, diagnosis: Diagnosis, colour: Any, label: str) -> None:
    """The kernel depends on three angles, so there is no one curve: each point has its own band."""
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


def _draw_fids(axes: Axes, acquisition: Acquisition) -> None:
    fids, schedule = acquisition.example_fids, acquisition.schedule
    scale = 100 / fids[0, np.abs(fids[0]).argmax()]
    for row, fid in zip(acquisition.example_rows, (scale * fids).real, strict=True):
        kind = "echo" if schedule.is_echo[row] else f"k = {acquisition.values[row]:z.2f}".replace("-", "−")
        axes.plot(acquisition.times_us, fid, label="reference" if schedule.is_reference[row] else kind)
    if acquisition.foreign_fid.any():
        axes.plot(
            acquisition.times_us, (scale * acquisition.foreign_fid).real, "k--", lw=0.7, label="foreign"
        )
    axes.axvspan(*acquisition.window_us, color=GREY, alpha=0.15, linewidth=0)
    _legend(axes)


def _draw_drift(axes: Axes, acquisition: Acquisition, diagnoses: list[Diagnosis]) -> None:
    """The fitted gain as a line, and the echoes' own heights and phases as dots."""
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
        axes.plot(echoes + 1, np.degrees(phases - np.median(phases)), "+", color=VERMILION, label="phase (°)")
        if axes.get_legend() is None:
            _legend(axes, loc="best")


def _draw_stored_fids(figure: Figure, fids: Fids | None) -> None:
    if fids is None:
        figure.text(0.5, 0.5, "no FIDs could be read", ha="center", color=GREY)
        return
    sizes = np.linalg.norm(fids.data, axis=1)
    largest = fids.data[sizes.argmax()]
    scaled = 100 * largest / (np.abs(largest).max() or 1)
    times_us = 1e6 * fids.dwell_s * (np.arange(len(largest)) - fids.group_delay)
    fid = _panel(figure, (0.18, 0.72), 0, "time (µs)", "largest FID (%)")
    fid.plot(times_us, scaled.real, linewidth=0.7, label="real")
    fid.plot(times_us, scaled.imag, linewidth=0.7, label="imaginary")
    _legend(fid)
    rows = _panel(figure, (0.18, 0.72), 1, "FID number", "size (% of largest)", columns=2)
    rows.plot(np.arange(len(sizes)) + 1, 100 * sizes / (sizes.max() or 1), ".")
    rows.set_ylim(0, 105)
