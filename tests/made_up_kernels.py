"""Kernels that need no simulation and no FIDs, for testing what is done with kernel files."""

import numpy as np

from spinkernel.hamiltonian import orders
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper.kernel_entries import KernelEntry

QUALITY = {
    "noise": 0.01,
    "repair": 0.01,
    "intensity_error": 1e-3,
    "echo_height": 0.8,
    "rows_acquired": 20,
    "rows_scheduled": 70,
}


def made_up_kernel(source, components, sharpness, **quality):
    """A bell whose spectrum has the width `sharpness`. Experimental ones were "fitted" with a small error."""
    spectrum = np.exp(-0.5 * (orders(13) / sharpness) ** 2)
    coefficients = spectrum if components == 1 else np.diag(spectrum)[:, :, None] * spectrum
    coefficients = coefficients / coefficients.sum()
    if source == "simulated":
        return FourierKernel(coefficients)
    error = -1e-3 if components == 1 else -1e-5 * np.eye(13)[:, :, None]
    return FourierKernel(coefficients, source, QUALITY | quality, unrepaired=coefficients + error)


def entry_of(source, time, kernel=None, sample="", components=1):
    return KernelEntry(
        KernelId(Source(source), kernel.components if kernel else components, time, sample), kernel
    )


def made_up_entry(source, time, components=1, sharpness=3.0, sample="", **quality):
    return entry_of(source, time, made_up_kernel(source, components, sharpness, **quality), sample)


def incomplete_entry(source, time, sample="", components=1):
    coefficients = np.ones((1,) * (2 * components - 1))
    return entry_of(
        source, time, FourierKernel(coefficients, source, QUALITY, incomplete="too few rows"), sample
    )
