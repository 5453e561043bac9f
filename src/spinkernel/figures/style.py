"""The style that all figures share, and how they are saved."""

from collections.abc import Iterable

import matplotlib as mpl
import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogLocator, NullLocator

from spinkernel.files.storage import atomic_write
from spinkernel.report.typesetting import power_of_ten

# Journal widths, in inches.
COLUMN_WIDTH = 3.4
PAGE_WIDTH = 7.0

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, SKY, GREY = "#0072B2", "#D55E00", "#009E73", "#56B4E9", "#666666"
COLOURS = (BLUE, VERMILION, GREEN, "#CC79A7", "#E69F00", SKY, GREY)

# Half the time of the usual 6, for files a sixth larger.
_PNG_COMPRESSION = 3


def new_figure(width: float, height: float, *, layout: str | None = "constrained") -> Figure:
    """Return an empty figure of `width` by `height` inches, and make the shared style matplotlib's default.

    `layout=None` draws much faster, but leaves the margins to the caller.
    """
    mpl.rcParams.update(
        {
            "font.size": 8,
            "axes.titlesize": 8,
            "legend.fontsize": 7,
            "xtick.labelsize": 7,
            "ytick.labelsize": 7,
            "legend.frameon": False,
            "axes.linewidth": 0.6,
            "lines.linewidth": 1.2,
            "lines.markersize": 3,
            "axes.prop_cycle": cycler(color=COLOURS),
            "savefig.dpi": 200,
            # Or a PDF would hold the pixels of the whole panel, not those of the data.
            "image.composite_image": False,
            # Journals reject Type 3 fonts.
            "pdf.fonttype": 42,
            # Users' names reach labels, where a dollar sign must stay one.
            "text.parse_math": False,
        }
    )
    return Figure(figsize=(width, height), layout=layout)  # type: ignore[arg-type]


def mark_decades(axis: Axis) -> None:
    """Tick a logarithmic axis at powers of ten, in plain text, since the shared style has no mathtext."""
    low, high = np.log10(axis.get_view_interval())
    if high - low < 2:
        # Otherwise it might hold no tick at all.
        axis.set_view_interval(10 ** np.floor(low), 10 ** np.ceil(high))
    axis.set_major_locator(LogLocator(numticks=6))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(lambda value, _: power_of_ten(round(np.log10(value))))


def save_figure(figure: Figure, paths: Iterable[str]) -> None:
    """Save the figure to each `.png` or `.pdf` path. A failed write leaves the old file as it was.

    Nothing is dated, so equal figures give equal bytes.
    """
    for path in paths:
        with atomic_write(path) as partial:
            if partial.suffix == ".pdf":
                figure.savefig(partial, metadata={"CreationDate": None})
            else:
                figure.savefig(partial, pil_kwargs={"compress_level": _PNG_COMPRESSION})
        # The first drawing has settled the layout.
        figure.set_layout_engine(None if figure.get_layout_engine() is None else "none")
