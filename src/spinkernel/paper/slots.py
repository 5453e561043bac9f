"""The places that figures and tables hold for kernels, whether or not there is data to fill them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import FourierKernel, load_kernel

# An order stands clear of the noise if its intensity is above this many standard errors.
CLEAR_ERRORS = 3


class SpectralLine(NamedTuple):
    order: int
    intensity: float
    error: float
    is_clear: bool


@dataclass(frozen=True)
class Slot:
    identity: KernelId
    stored: FourierKernel | None = None

    @property
    def source(self) -> Source:
        return self.identity.source

    @property
    def time(self) -> float:
        return self.identity.time

    @property
    def name(self) -> str:
        """For files and arrays."""
        return self.identity.time_name

    @property
    def label(self) -> str:
        return self.identity.label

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

    @property
    def spectrum(self) -> list[SpectralLine]:
        """Of an experimental kernel of one component, as fitted: the orders 0, 2, 4 and so on."""
        settings, intensities = self.kernel.settings, self.fitted[len(self.fitted) // 2 :]
        typical = settings["intensity_error"] or 0.0
        errors = settings.get("intensity_errors", [typical] * len(intensities))
        # The fit shrinks an order that is lost in the noise, and its error too, which must not make it clear.
        return [
            SpectralLine(ORDER_STEP * index, value, error, bool(value > CLEAR_ERRORS * max(error, typical)))
            for index, (value, error) in enumerate(zip(intensities, errors, strict=True))
        ]

    @property
    def echo_height(self) -> float | None:
        """Relative to a plain FID. Only reference rows can give it."""
        return self.kernel.settings.get("echo_height")


class Place(NamedTuple):
    """What a job is told of a slot."""

    kernel: KernelId
    has_file: bool


def load_slots(places: Iterable[Place]) -> list[Slot]:
    return [Slot(kernel, load_kernel(kernel.path) if has_file else None) for kernel, has_file in places]


def usable(slots: Iterable[Slot]) -> list[Slot]:
    return [slot for slot in slots if not slot.lack]


def sides(slots: Iterable[Slot]) -> tuple[list[Slot], list[Slot]]:
    """The experimental slots, then the simulated ones, as the paper orders them."""
    slots = list(slots)
    return (
        [slot for slot in slots if slot.source.is_experimental],
        [slot for slot in slots if not slot.source.is_experimental],
    )
