"""The section `ingest`."""

from dataclasses import dataclass

from spinkernel.config.fitting import FitSettings
from spinkernel.config.value_types import Text


@dataclass(frozen=True)
class IngestSettings(FitSettings):
    """From the FIDs in raw_data/ to kernels. See docs/ingest.md."""

    include: tuple[Text, ...] = ("*",)
    """The folders to use, and those of them to leave out.
    Give names or paths under raw_data/, with * and ? as wildcards."""
    exclude: tuple[Text, ...] = ()
