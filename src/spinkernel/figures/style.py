"""The look that all figures share, and how they are saved."""

from collections.abc import Iterable

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Journal widths, in inches.
COLUMN_WIDTH = 3.4
PAGE_WIDTH = 7.0

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, SKY, GREY = "#0072B2", "#D55E00", "#009E73", "#56B4E9", "#666666"
COLOURS = (BLUE, VERMILION, GREEN, "#CC79A7", "#E69F00", SKY, GREY)

# Half the time of the usual 6, for files a sixth larger.
_PNG_EFFORT = 3


def new_figure(width: float, height: float, *, layout: str | None = "constrained") -> Figure:
    """An empty figure in the shared style. `layout=None` draws much faster, but sets no margins."""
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


def save_figure(figure: Figure, paths: Iterable[str]) -> None:
    """Save as each of the `.png` and `.pdf` paths. Nothing is dated, so equal figures give equal bytes."""
    for path in paths:
        if path.endswith(".pdf"):
            figure.savefig(path, metadata={"CreationDate": None})
        else:
            figure.savefig(path, pil_kwargs={"compress_level": _PNG_EFFORT})
        # The first drawing has settled the layout.
        figure.set_layout_engine(None if figure.get_layout_engine() is None else "none")
