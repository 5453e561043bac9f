"""The captions of the paper's figures and tables, which `snakemake --report` and our own report share.

Each is a Jinja template in `workflow/report/`: a title, a blank line and the caption, in plain text.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template

from spinkernel.report.sections import Exhibit


@dataclass(frozen=True)
class PaperExhibit:
    """A figure or table with its title and caption. A claim links to it by its `name`."""

    title: str
    exhibit: Exhibit

    @property
    def name(self) -> str:
        """The stem of its file, such as fig3."""
        return Path(self.exhibit.path).stem

    @property
    def is_table(self) -> bool:
        """Whether it is a CSV table, and not a figure."""
        return self.exhibit.path.endswith(".csv")

    @property
    def heading(self) -> str:
        """Its heading, such as "Fig. 3", "Fig. S9, continued" for figS9_tau0.12, or "Penalty sweep"."""
        if numbered := re.fullmatch(r"(fig|table)(S?\d+)(_.+)?", self.name):
            kind, number, suffix = numbered.groups()
            return f"{'Fig.' if kind == 'fig' else 'Table'} {number}{', continued' if suffix else ''}"
        return self.name.replace("_", " ").capitalize()


def captioned(path: str, caption_file: str, config: Mapping[str, Any], experiment: str) -> PaperExhibit:
    """Fill in the caption of one figure or table.

    Args:
        path: the PNG or CSV file, whose stem the caption sees as `snakemake.wildcards.name`.
        caption_file: the template.
        config: the whole config, which it sees as `snakemake.config`.
        experiment: "measured" or "virtual", which it sees as `snakemake.params.experiment`.
    """
    snakemake = {
        "config": config,
        "params": {"experiment": experiment},
        "wildcards": {"name": Path(path).stem},
    }
    template = Template(Path(caption_file).read_text(encoding="utf-8"), undefined=StrictUndefined)
    title, _, caption = template.render(snakemake=snakemake).strip().partition("\n\n")
    return PaperExhibit(title.removesuffix("."), Exhibit(path, " ".join(caption.split())))
