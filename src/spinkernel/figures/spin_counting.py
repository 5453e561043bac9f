"""The growth of the clusters, with the samples and regions side by side."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator, NullLocator, StrMethodFormatter

from spinkernel.figures.style import COLOURS, GREY, PAGE_WIDTH, new_figure
from spinkernel.ingest.quality.outcomes import SpinCount
from spinkernel.ingest.quality.spin_counting import CountRow, growth_curves
from spinkernel.kernels.identity import Source

# Five markers against seven colours tell 35 curves apart.
_MARKERS = "osD^v"
_LEGEND_COLUMNS = 3
# In inches. Fixed margins draw in half the time, and every new acquisition draws this figure again.
_BELOW, _PANEL, _LEGEND_ROW = 0.42, 1.7, 0.16


def cluster_growth_figure(rows: Sequence[CountRow], source: Source) -> Figure:
    """Draw the cluster size on logarithmic axes, the echo's height, and the last spectrum of each curve.

    A curve is one sample, or one region of its spectrum, against the evolution time.
    """
    curves = [
        curve
        for curve in growth_curves(rows).values()
        if any(row.count.cluster_size or row.count.echo_height for row in curve)
    ]
    height = _BELOW + _PANEL + 0.35 + _LEGEND_ROW * -(-len(curves) // _LEGEND_COLUMNS)
    figure = new_figure(PAGE_WIDTH, height, layout=None)
    if not curves:
        figure.text(0.5, 0.5, f"no cluster size from the {source} data", ha="center", color=GREY)
        return figure
    sizes, echoes, spectra = (
        figure.add_axes((0.075 + 0.335 * column, _BELOW / height, 0.245, _PANEL / height))
        for column in range(3)
    )
    handles: list[Any] = []
    labels, highest = [], 2
    for curve, colour, marker in zip(curves, cycle(COLOURS), cycle(_MARKERS)):
        style: dict[str, Any] = {"color": colour, "marker": marker, "linewidth": 0.8}
        times, size, error, gaussian, echo = _columns(curve)
        handles.append(sizes.errorbar(times, size, error, **style))
        sizes.plot(times, gaussian, **style, linestyle="", markerfacecolor="none", markersize=5, mew=0.5)
        echoes.plot(times, echo, **style)
        if counted := [row.count for row in curve if row.count.cluster_size is not None]:
            highest = max(highest, _draw_spectrum(spectra, counted[-1], colour))
        name = curve[0].name or ("whole sample" if any(row.region for row in rows) else "no named sample")
        labels.append(f"{name} ({source})" if curve[0].name or len(curves) > 1 else f"{source} data")

    times, size, _, gaussian, echo = _columns([row for curve in curves for row in curve])
    sizes.set(xlabel="time (µs)", ylabel="cluster size (spins)")
    sizes.set(xlim=_padded(times), ylim=_padded(np.append(size, gaussian)), xscale="log", yscale="log")
    _label_logarithmically(sizes.xaxis)
    _label_logarithmically(sizes.yaxis)
    keys = [sizes.plot([], [], "o", color=GREY, mfc=face, mew=0.5)[0] for face in (GREY, "none")]
    sizes.legend(keys, ["second moment", "Gaussian fit"], loc="best", handletextpad=0, borderaxespad=0.1)
    echoes.set(xlabel="time (µs)", ylabel="echo height / plain FID", xlim=(0, 1.05 * times.max()))
    echoes.set_ylim(0, 1.05 * np.nanmax(echo, initial=1))
    if np.isnan(echo).all():
        echoes.text(0.5, 0.5, "no reference rows", ha="center", color=GREY, transform=echoes.transAxes)
    spectra.set(xlabel="coherence order", ylabel="intensity at the last time")
    spectra.set_xlim(-0.04 * highest, 1.04 * highest)
    spectra.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 4, 10]))
    keys = [spectra.plot([], [], form, color=GREY, linewidth=0.8, mew=0.5)[0] for form in ("-", "x")]
    spectra.legend(keys, ["fit", "plain transform"], loc="upper right", handlelength=1, borderaxespad=0.1)
    for axes, letter in zip((sizes, echoes, spectra), "abc", strict=True):
        axes.set_title(letter, loc="left", weight="bold", y=1)
    figure.legend(handles, labels, loc="upper center", ncols=_LEGEND_COLUMNS, borderaxespad=0.2)
    return figure


def _columns(rows: Sequence[CountRow]) -> np.ndarray:
    """Return the times, sizes, their errors, Gaussian sizes and echo heights, with NaN for the unknown."""
    names = ("cluster_size", "cluster_size_error", "gaussian_cluster_size", "echo_height")
    return np.array([[row.time_us, *(getattr(row.count, name) for name in names)] for row in rows], float).T


def _draw_spectrum(axes: Axes, count: SpinCount, colour: str) -> int:
    """Draw the fit with its error band, and the plain transform. Return the highest order worth showing."""
    intensities, errors = np.array(count.intensities), np.array(count.intensity_errors)
    axes.fill_between(
        count.orders, intensities - errors, intensities + errors, color=colour, alpha=0.25, lw=0
    )
    axes.plot(count.orders, intensities, color=colour, linewidth=0.8)
    axes.plot(count.plain_orders, count.plain_intensities, "x", color=colour, mew=0.5)
    return highest_visible_order(count.orders, count.intensities)


def highest_visible_order(orders: Sequence[int], intensities: Sequence[float]) -> int:
    """Return an order somewhat beyond the last that has a hundredth of the highest intensity."""
    visible = np.array(intensities) >= max(intensities) / 100
    return int(1.3 * np.max(orders, where=visible, initial=0)) + 4


def _padded(values: np.ndarray) -> tuple[float, float]:
    """Return the limits of a logarithmic axis for the positive values."""
    positive = values[values > 0] if (values > 0).any() else np.array([1, 10])
    return positive.min() / 1.7, positive.max() * 1.7


def _label_logarithmically(axis: Axis) -> None:
    """Label 1, 2 and 5 times the powers of ten as plain numbers or, on a long axis, the powers alone."""
    low, high = axis.get_view_interval()
    powers = 10 ** np.arange(np.floor(np.log10(low)), np.log10(high))
    ticks = np.outer(powers, [1] if high > 100 * low else [1, 2, 5]).ravel()
    axis.set_major_locator(FixedLocator(ticks[(low <= ticks) & (ticks <= high)].tolist()))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
