"""Spin counting, with the samples side by side."""

from itertools import cycle
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spinkernel.figures.style import COLOURS, GREY, PAGE_WIDTH, new_figure
from spinkernel.ingest.quality.spin_counting import SpinCount, longest
from spinkernel.kernels.identity import Source

# Five markers against seven colours tell 35 samples apart.
_MARKERS = "osD^v"
_LEGEND_COLUMNS = 3
# In inches. Fixed margins draw in half the time, and every new acquisition draws this figure again.
_BELOW, _PANEL, _LEGEND_ROW = 0.42, 1.7, 0.16


def cluster_growth_figure(counts: list[SpinCount], source: Source) -> Figure:
    samples = longest(counts)
    height = _BELOW + _PANEL + 0.35 + _LEGEND_ROW * -(-len(samples) // _LEGEND_COLUMNS)
    figure = new_figure(PAGE_WIDTH, height, layout=None)
    if not counts:
        figure.text(0.5, 0.5, f"no complete {source} kernel of one component", ha="center", color=GREY)
        return figure
    sizes, echoes, spectra = (
        figure.add_axes((0.075 + 0.335 * column, _BELOW / height, 0.245, _PANEL / height))
        for column in range(3)
    )
    for last, colour, marker in zip(samples, cycle(COLOURS), cycle(_MARKERS)):
        own = [count for count in counts if count.sample == last.sample]
        name = last.sample or ("no named sample" if len(samples) > 1 else "")
        style: dict[str, Any] = {"color": colour, "marker": marker, "linewidth": 0.8}
        sizes.errorbar(
            [count.time_us for count in own],
            [count.cluster_size for count in own],
            [count.cluster_size_error for count in own],
            label=f"{name} ({source})" if name else f"{source} data",
            **style,
        )
        heights = {count.time_us: count.echo_height for count in own if count.echo_height is not None}
        echoes.plot(list(heights), list(heights.values()), **style)
        spectra.errorbar(last.orders, last.intensities, last.intensity_errors, **style)
    times = (0, 1.05 * max(count.time_us for count in counts))
    sizes.set(xlabel="time (µs)", ylabel="cluster size (spins)", xlim=times)
    sizes.set_ylim(0, 1.08 * max(1, *(count.cluster_size + count.cluster_size_error for count in counts)))
    echoes.set(xlabel="time (µs)", ylabel="echo height / plain FID", xlim=times)
    echoes.set_ylim(0, 1.05 * max(1, *(count.echo_height or 0 for count in counts)))
    if all(count.echo_height is None for count in counts):
        echoes.text(0.5, 0.5, "no reference rows", ha="center", color=GREY, transform=echoes.transAxes)
    spectra.set(xlabel="coherence order", ylabel="intensity at the last time")
    spectra.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 4, 10]))
    for axes, letter in zip((sizes, echoes, spectra), "abc", strict=True):
        axes.set_title(letter, loc="left", weight="bold", y=1)
    # A name that begins with an underscore is left out of a legend, unless it is given explicitly.
    series: list[Any] = sizes.containers
    labels = [bars.get_label() for bars in series]
    figure.legend(series, labels, loc="upper center", ncols=_LEGEND_COLUMNS, borderaxespad=0.2)
    return figure
