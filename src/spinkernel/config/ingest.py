"""The section `ingest`: the limits of the fit, and the choice of folders."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import MinLen, Predicate

from spinkernel.config.value_types import NotNegative, Positive, Text


@dataclass(frozen=True)
class FitSettings:
    """The settings that decide a folder's values and a kernel's fit."""

    dead_time_us: NotNegative = 4
    """Skipped at the start of every FID, after the digital filter's delay, while the probe rings down."""
    window_us: Positive | None = None
    """With null, each FID is used for as long as the sample's line lasts. A number ends the window that
    long after the line's top, which suits a sequence without a z-filter."""
    repair: bool = True
    """Make each fitted kernel positive semidefinite. The unrepaired fit is stored either way."""
    error_limit: Positive = 0.02
    """A kernel is incomplete while its 95% band is wider than ± this at any angle.
    Like the next two limits, it is in units of k. See docs/fit.md."""
    residual_limit: Positive = 0.05
    """An acquisition is refused if, beyond their noise, its rows miss every kernel by more than this
    (root mean square)."""
    disagreement_limit: Positive = 0.03
    """Acquisitions are not pooled if their kernels differ by more than this (root mean square),
    beyond their errors."""


# What Linux, macOS, a Windows share and Snakemake all take as the name of a folder.
_FOLDER_NAME = re.compile(r'\w[^/\\{}<>:*?"|]{0,59}(?<![. ])(?<!\.npz)')


def _can_name_folders(samples: dict[str, object]) -> bool:
    spellings: dict[str, str] = {}
    for name in samples:
        if not (_FOLDER_NAME.fullmatch(name) and name.isprintable()):
            raise ValueError(
                f"{name!r} cannot name a folder; begin with a letter or digit, use up to 60 characters, "
                'none of / \\ { } < > : * ? " |, and do not end in a dot, a space or .npz'
            )
        if (other := spellings.setdefault(unicodedata.normalize("NFC", name).casefold(), name)) != name:
            raise ValueError(f"{other!r} and {name!r} would be one folder on some disks")
    return True


Samples = Annotated[dict[str, Annotated[tuple[Text, ...], MinLen(1)]], Predicate(_can_name_folders)]


@dataclass(frozen=True)
class IngestSettings(FitSettings):
    """From the FIDs in raw_data/ to kernels. See docs/ingest.md."""

    include: tuple[Text, ...] = ("*",)
    """The folders to use, and those of them to leave out.
    Give names or paths under raw_data/, with * and ? as wildcards."""
    exclude: tuple[Text, ...] = ()
    samples: Samples = field(default_factory=dict)
    """Each sample's name and folders, such as {glycine: ["March/gly*"], CaF2: [caf]}.
    Samples are never pooled with each other. The folders of no named sample are one more sample."""
    paper_sample: Text | None = None
    """The sample in the paper's figures, whose kernels also serve own_data. With null, it is the folders
    of no named sample or, if there are none, the first sample that has data."""

    def __post_init__(self) -> None:
        if self.paper_sample is not None and self.paper_sample not in self.samples:
            names = ", ".join(self.samples) or "it names none"
            raise ValueError(f"paper_sample {self.paper_sample!r} is not among ingest.samples ({names})")
