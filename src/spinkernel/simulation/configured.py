"""The kernel that a job's settings describe, and all that its file records."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from spinkernel.kernels.series import FourierKernel
from spinkernel.simulation.settings import couplings_from_settings
from spinkernel.simulation.spin_kernel import SpinKernel


def spin_kernel(settings: Mapping[str, Any], tau: float) -> SpinKernel:
    return SpinKernel(
        couplings_from_settings(settings["couplings"], settings["spins"]), tau, **settings["kernel"]
    )


def series_with_error(kernel: SpinKernel, components: int) -> FourierKernel:
    """Its settings gain `standard_error`: the largest on a grid of inputs, and 0 for an exact kernel."""
    series = kernel.series(components)
    axis = np.linspace(0, np.pi, 256 if components == 1 else 16, endpoint=False)
    grid = np.stack(np.meshgrid(*[axis] * components), axis=-1).reshape(-1, components)
    return replace(series, settings=series.settings | {"standard_error": kernel.standard_error(grid).max()})
