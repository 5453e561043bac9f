"""A cut-down copy of matplotlib's own font, which a PDF embeds five times as fast as the whole."""

import os
from functools import cache
from itertools import chain
from pathlib import Path

import matplotlib as mpl
from matplotlib.font_manager import FontEntry, fontManager

FULL_FONT = "DejaVu Sans"
_LEAN_FONT = "spinkernel lean"
# Latin, Greek, primes, raised and lowered digits, and a few signs. The full font draws any other character.
_CHARACTERS = [*chain(range(0x20, 0x100), range(0x3B1, 0x3CA), range(0x2070, 0x208A)), *map(ord, "′−⋮⋯")]


@cache
def lean_font_family() -> list[str]:
    """For `font.family`. It has no bold and no italics."""
    # It is made once, beside matplotlib's own list of fonts.
    path = Path(mpl.get_cachedir()) / f"spinkernel-lean-{mpl.__version__}-{len(_CHARACTERS)}.ttf"
    if not path.exists():
        _cut_down(Path(mpl.get_data_path()) / "fonts/ttf/DejaVuSans.ttf", path)
    fontManager.ttflist.append(FontEntry(str(path), name=_LEAN_FONT, size="scalable"))
    return [_LEAN_FONT, FULL_FONT]


def _cut_down(full: Path, lean: Path) -> None:
    from fontTools import subset

    options = subset.Options(layout_features=["kern"], glyph_names=True, notdef_outline=True)
    options.drop_tables += ["FFTM", "GSUB", "MATH"]
    font, subsetter = subset.load_font(full, options), subset.Subsetter(options)
    subsetter.populate(unicodes=_CHARACTERS)
    subsetter.subset(font)
    # Other jobs may be making it too, and none must find half a file.
    partial = lean.with_suffix(f".{os.getpid()}")
    font.save(partial)
    partial.replace(lean)
