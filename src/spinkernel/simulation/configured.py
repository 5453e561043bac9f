"""The kernel that a job's settings describe, and all that its file records."""

import numpy as np

from spinkernel.kernels.series import FourierKernel
from spinkernel.simulation.spin_kernel import SpinKernel
from spinkernel.simulation.spin_system import SpinSystem


def spin_kernel(system: SpinSystem, tau: float) -> SpinKernel:
    return SpinKernel(**vars(system.model(tau)))


def series_with_error(kernel: SpinKernel, components: int) -> FourierKernel:
    """Its settings gain `standard_error`: the largest on a grid of inputs, and 0 for an exact kernel."""
    series = kernel.series(components)
    axis = np.linspace(0, np.pi, 256 if components == 1 else 16, endpoint=False)
    grid = np.stack(np.meshgrid(*[axis] * components), axis=-1).reshape(-1, components)
    series.settings["standard_error"] = float(kernel.standard_error(grid).max())
    return series
