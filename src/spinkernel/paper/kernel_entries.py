"""The kernels that the paper's figures and tables list, whether or not there are data for them yet."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import FourierKernel, load_kernel

SIGNIFICANT_ERRORS = 3
"""A coherence order is significant if its intensity is above this many standard errors."""


class SpectralLine(NamedTuple):
    """The intensity I_m of one coherence order m, with its standard error."""

    order: int
    intensity: float
    error: float
    is_significant: bool


@dataclass(frozen=True)
class KernelEntry:
    """One τ or N of a figure or table: a kernel, or the reason why there is none.

    Attributes:
        identity: which kernel is meant.
        stored: the content of its kernel file, or None if nothing has been acquired for it.
    """

    identity: KernelId
    stored: FourierKernel | None = None

    @property
    def source(self) -> Source:
        """Where the kernel comes from: simulated, measured, virtual or published."""
        return self.identity.source

    @property
    def time(self) -> float:
        """The evolution time: τ in the simulation, and the number of cycles N otherwise."""
        return self.identity.time

    @property
    def label(self) -> str:
        """The text for a title or legend, such as "N = 3, virtual"."""
        return self.identity.label

    @property
    def missing_reason(self) -> str:
        """Why there is no kernel to learn with, such as "not acquired". It is empty if there is one."""
        if self.stored is None:
            return "not acquired"
        if self.stored.incomplete:
            return "incomplete: {rows_acquired} of {rows_scheduled} rows".format(**self.stored.settings)
        return ""

    @property
    def kernel(self) -> FourierKernel:
        """The complete kernel. Raises `LookupError` if there is a `missing_reason`."""
        if self.stored is None or self.missing_reason:
            raise LookupError(f"the kernel of {self.label} is {self.missing_reason}")
        return self.stored

    @property
    def fitted_coefficients(self) -> np.ndarray:
        """The Fourier coefficients as fitted, before the projection onto positive semidefinite kernels."""
        return self.kernel.coefficients if self.kernel.unrepaired is None else self.kernel.unrepaired

    @property
    def spectrum(self) -> list[SpectralLine]:
        """The multiple-quantum spectrum of a fitted kernel of one component, at the orders 0, 2, 4, …"""
        settings, coefficients = self.kernel.settings, self.fitted_coefficients
        intensities = coefficients[len(coefficients) // 2 :]
        typical_error = settings["intensity_error"] or 0.0
        errors = settings.get("intensity_errors", [typical_error] * len(intensities))
        lines = []
        for index, (intensity, error) in enumerate(zip(intensities, errors, strict=True)):
            # The fit shrinks an order that is lost in the noise, and its error too, so that error alone
            # could make the order look significant.
            threshold = SIGNIFICANT_ERRORS * max(error, typical_error)
            lines.append(SpectralLine(ORDER_STEP * index, intensity, error, bool(intensity > threshold)))
        return lines

    @property
    def pair_noise(self) -> float:
        """The standard deviation of one measured value of k: its noise, and any scatter beyond that."""
        settings = self.kernel.settings
        return math.hypot(settings["noise"] or 0.0, settings.get("scatter") or 0.0)

    @property
    def echo_height(self) -> float | None:
        """The echo's height over that of a plain FID, or None if the schedule has no reference rows."""
        return self.kernel.settings.get("echo_height")


def load_entries(kernels: Iterable[KernelId], files: Collection[str]) -> list[KernelEntry]:
    """Return an entry for each kernel. Those whose path is not among `files` count as not acquired."""
    return [KernelEntry(each, load_kernel(each.path) if each.path in files else None) for each in kernels]


def usable(entries: Iterable[KernelEntry]) -> list[KernelEntry]:
    """Return the entries that have a complete kernel."""
    return [entry for entry in entries if not entry.missing_reason]


def by_source(entries: Iterable[KernelEntry]) -> dict[Source, list[KernelEntry]]:
    """Group the entries by the source of their kernels, keeping their order."""
    groups: dict[Source, list[KernelEntry]] = {}
    for entry in entries:
        groups.setdefault(entry.source, []).append(entry)
    return groups
