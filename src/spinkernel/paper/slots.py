"""The places that figures and tables hold for kernels, whether or not there is data to fill them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from spinkernel.kernels.series import FourierKernel
from spinkernel.kernels.storage import load_kernel


def time_symbol(source: str) -> str:
    return "τ" if source == "simulated" else "N"


@dataclass(frozen=True)
class Slot:
    source: str
    time: float
    """The evolution time: τ in the simulation, and the number of cycles N in the experiment."""
    stored: FourierKernel | None = None

    @property
    def name(self) -> str:
        """For files and arrays."""
        return f"{'tau' if self.source == 'simulated' else 'N'}{self.time}"

    @property
    def label(self) -> str:
        """For readers. It marks virtual data, so every panel and legend must use it."""
        return f"{time_symbol(self.source)} = {self.time:g}{', virtual' if self.source == 'virtual' else ''}"

    @property
    def lack(self) -> str:
        """Why nothing can be learnt from this slot. Empty where something can."""
        if self.stored is None:
            return "not acquired"
        if self.stored.incomplete:
            return "incomplete: {rows_acquired} of {rows_scheduled} rows".format(**self.stored.settings)
        return ""

    @property
    def kernel(self) -> FourierKernel:
        if self.stored is None or self.lack:
            raise LookupError(f"the kernel of {self.label} is {self.lack}")
        return self.stored

    @property
    def fitted(self) -> np.ndarray:
        """The coefficients before any repair."""
        return self.kernel.coefficients if self.kernel.unrepaired is None else self.kernel.unrepaired


def load_slots(entries: Iterable[Mapping[str, Any]]) -> list[Slot]:
    """Each entry has a `source`, a `time`, and the `path` of a kernel file or None."""
    return [
        Slot(entry["source"], entry["time"], load_kernel(entry["path"]) if entry["path"] else None)
        for entry in entries
    ]


def usable(slots: Iterable[Slot]) -> list[Slot]:
    return [slot for slot in slots if not slot.lack]


def sides(slots: Iterable[Slot]) -> tuple[list[Slot], list[Slot]]:
    """The experimental slots, then the simulated ones, as the paper orders them."""
    slots = list(slots)
    return (
        [slot for slot in slots if slot.source != "simulated"],
        [slot for slot in slots if slot.source == "simulated"],
    )
