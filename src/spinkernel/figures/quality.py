"""An acquisition at a glance. There is one per folder, so it has fixed margins and few ticks, for speed."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spinkernel.figures.style import BLUE, COLOURS, GREY, PAGE_WIDTH, VERMILION, new_figure
from spinkernel.hamiltonian import orders
from spinkernel.ingest.acquisition import Acquisition
from spinkernel.ingest.diagnosis import Diagnosis
from spinkernel.ingest.repair import eigenvalues

_WIDTH, _HEIGHT = 0.24, 0.335


def quality_figure(acquisition: Acquisition, diagnoses: list[Diagnosis]) -> Figure:
    figure = new_figure(PAGE_WIDTH, 4.2, layout=None)
    figure.text(0.5, 0.965, f"{acquisition.source} data", ha="center", weight="bold")
    _draw_fids(_panel(figure, 0, "time (µs)", "FID, real part (% of largest)"), acquisition)
    _draw_drift(_panel(figure, 1, "FID number", "drift of the echoes"), acquisition)
    twins = _panel(figure, 2, "phase (°)", "k(x, x′)")
    weights = _panel(figure, 3, "coherence order", "log₁₀ of its weight")
    spectrum = _panel(figure, 4, "eigenvalue, by rank", "log₁₀ of its size (×: negative)")
    residuals = _panel(figure, 5, "k(x, x′)", "residual / noise")
    for index, diagnosis in enumerate(diagnoses):
        colour = COLOURS[index % len(COLOURS)]
        points = diagnosis.points
        twins.plot(points.phase_deg, points.values, ".", color=colour)
        if diagnosis.coefficients is None:
            continue
        coefficients = diagnosis.coefficients
        coefficients = coefficients[None, None] if coefficients.ndim == 1 else coefficients
        middle = coefficients.shape[2] // 2
        sizes = _logarithm(np.trace(coefficients)[middle:])
        weights.plot(
            orders(coefficients.shape[2])[middle:],
            sizes,
            ".-",
            label=f"N = {diagnosis.cycles}",
            color=colour,
        )
        ranked = eigenvalues(coefficients)
        for marker, chosen in ((".", ranked > 0), ("x", ranked < 0)):
            spectrum.plot(np.flatnonzero(chosen) + 1, _logarithm(ranked[chosen]), marker, color=colour)
        residuals.plot(points.values, (points.values - points.fitted) / points.errors, ".", color=colour)
    for axes in (twins, weights, spectrum, residuals):
        if not any(np.size(line.get_xdata()) for line in axes.lines):
            axes.set(xticks=[], yticks=[])
            axes.text(0.5, 0.5, "no such rows", ha="center", color=GREY, transform=axes.transAxes)
    if weights.lines:
        residuals.axhspan(-2, 2, color=GREY, alpha=0.15, linewidth=0)
        for axes in (weights, spectrum):
            axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 4, 10]))
        _legend(weights)
    return figure


def _panel(figure: Figure, index: int, x_label: str, y_label: str) -> Axes:
    row, column = divmod(index, 3)
    axes = figure.add_axes((0.075 + 0.335 * column, 0.595 - 0.49 * row, _WIDTH, _HEIGHT))
    for axis, label, place in ((axes.xaxis, x_label, (0.5, -0.17)), (axes.yaxis, y_label, (-0.23, 0.5))):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_label_text(label)
        axis.set_label_coords(*place)
    # A title left to place itself measures every tick label.
    axes.set_title("", y=1)
    return axes


def _legend(axes: Axes) -> None:
    axes.legend(loc="upper right", handlelength=1, borderaxespad=0.2, labelspacing=0.2)


def _draw_fids(axes: Axes, acquisition: Acquisition) -> None:
    fids, schedule = acquisition.example_fids, acquisition.schedule
    scaled = 100 * (fids / fids[0, np.abs(fids[0]).argmax()]).real
    for row, fid in zip(acquisition.example_rows, scaled, strict=True):
        kind = "echo" if schedule.is_echo[row] else f"k = {acquisition.values[row]:.2f}".replace("-", "−")
        axes.plot(acquisition.times_us, fid, label="reference" if schedule.is_reference[row] else kind)
    axes.axvspan(*acquisition.window_us, color=GREY, alpha=0.15, linewidth=0)
    _legend(axes)


def _draw_drift(axes: Axes, acquisition: Acquisition) -> None:
    schedule = acquisition.schedule
    for index, cycles in enumerate(sorted(set(schedule.cycles[schedule.is_echo].tolist()))):
        rows = np.flatnonzero(schedule.is_echo & (schedule.cycles == cycles))
        relative = acquisition.amplitudes[rows] / acquisition.amplitudes[rows[0]]
        axes.plot(rows + 1, 100 * (np.abs(relative) - 1), ".-", color=BLUE, label="gain (%)")
        axes.plot(
            rows + 1, np.degrees(np.unwrap(np.angle(relative))), ".-", color=VERMILION, label="phase (°)"
        )
        if index == 0:
            axes.legend(handlelength=1, borderaxespad=0.2, labelspacing=0.2)


def _logarithm(values: np.ndarray) -> np.ndarray:
    return np.log10(np.maximum(np.abs(values), 1e-6))
