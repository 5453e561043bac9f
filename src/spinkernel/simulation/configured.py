"""The kernel that a job's settings describe, and all that its file records."""

import numpy as np

from spinkernel.hamiltonian import PERIOD_DEG
from spinkernel.kernels.series import FourierKernel
from spinkernel.simulation.computing import error_of_mean, series_draws, series_of_draws
from spinkernel.simulation.spin_kernel import SpinKernel
from spinkernel.simulation.spin_model import SpinModel
from spinkernel.simulation.spin_system import SpinSystem


def spin_kernel(system: SpinSystem, tau: float) -> SpinKernel:
    return SpinKernel(**vars(system.model(tau)))


def series_with_error(kernel: SpinKernel, components: int) -> FourierKernel:
    """Its settings gain `standard_error`: the largest on a grid of inputs, and 0 for an exact kernel."""
    model = kernel.model()
    return recorded_series(model, series_draws(model, components, 0, model.draws_for_an_error(components)))


def recorded_series(model: SpinModel, draws: np.ndarray) -> FourierKernel:
    """The same, from the coefficients of all the draws that the error takes."""
    components = 1 if draws.ndim == 2 else 2
    used, error = model.draws(components), 0.0
    if model.is_estimate:
        axis = np.linspace(0, np.radians(PERIOD_DEG), 256 if components == 1 else 16, endpoint=False)
        grid = np.stack(np.meshgrid(*[axis] * components), axis=-1).reshape(-1, components)
        error = float(error_of_mean((FourierKernel(draw)(grid) for draw in draws), used).max())
    series = series_of_draws(model, draws[:used])
    series.settings["standard_error"] = error
    return series
