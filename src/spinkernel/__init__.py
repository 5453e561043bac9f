"""Quantum-kernel machine learning with nuclear spins in a solid.

`SpinClassifier` and `SpinRegressor` learn from raw features, and `save_model` and `load_model` store them.
`SpinKernel` is the kernel of arXiv:1911.12021, on angles in radians and for any scikit-learn kernel method.
`random_couplings` and `dipolar_couplings` give its spins, and `AngleScaler` turns features into angles.
`load_kernel` opens a kernel that the workflow simulated or measured, and `read_fids` a spectrometer's files.
`count_spins` gives the cluster sizes of a multiple-quantum experiment, and `SpinCounting` its spectra,
kernels and plots too. `published_sweeps_folder` holds measured data to try them on.
Bad input raises `InputError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

__all__ = [
    "AngleScaler",
    "GaussianProcessKernel",
    "InputError",
    "SpinClassifier",
    "SpinCounting",
    "SpinKernel",
    "SpinRegressor",
    "count_spins",
    "dipolar_couplings",
    "load_kernel",
    "load_model",
    "published_sweeps_folder",
    "random_couplings",
    "read_fids",
    "save_model",
]

# Imported on first use, so that `import spinkernel` costs nothing.
_PUBLIC_NAMES = {
    "AngleScaler": "spinkernel.learning.scaling",
    "GaussianProcessKernel": "spinkernel.kernels.gaussian_process",
    "InputError": "spinkernel.errors",
    "SpinClassifier": "spinkernel.learning.estimators",
    "SpinCounting": "spinkernel.spin_counting",
    "SpinKernel": "spinkernel.simulation.spin_kernel",
    "SpinRegressor": "spinkernel.learning.estimators",
    "count_spins": "spinkernel.spin_counting",
    "dipolar_couplings": "spinkernel.hamiltonian",
    "load_kernel": "spinkernel.kernels.series",
    "load_model": "spinkernel.learning.model_file",
    "published_sweeps_folder": "spinkernel.spin_counting",
    "random_couplings": "spinkernel.hamiltonian",
    "read_fids": "spinkernel.vendors.reading",
    "save_model": "spinkernel.learning.model_file",
}

if TYPE_CHECKING:
    from spinkernel.errors import InputError
    from spinkernel.hamiltonian import dipolar_couplings, random_couplings
    from spinkernel.kernels.gaussian_process import GaussianProcessKernel
    from spinkernel.kernels.series import load_kernel
    from spinkernel.learning.estimators import SpinClassifier, SpinRegressor
    from spinkernel.learning.model_file import load_model, save_model
    from spinkernel.learning.scaling import AngleScaler
    from spinkernel.simulation.spin_kernel import SpinKernel
    from spinkernel.spin_counting import SpinCounting, count_spins, published_sweeps_folder
    from spinkernel.vendors.reading import read_fids
else:

    def __getattr__(name: str) -> Any:
        if name not in _PUBLIC_NAMES:
            raise AttributeError(f"module 'spinkernel' has no attribute {name!r}")
        return getattr(import_module(_PUBLIC_NAMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
