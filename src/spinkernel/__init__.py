"""Quantum-kernel machine learning with nuclear spins in a solid."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `import spinkernel` costs nothing.
_PUBLIC_NAMES = {
    "AngleScaler": "spinkernel.learning.scaling",
    "InputError": "spinkernel.errors",
    "SpinKernel": "spinkernel.simulation.spin_kernel",
    "dipolar_couplings": "spinkernel.hamiltonian",
    "load_kernel": "spinkernel.kernels.storage",
    "random_couplings": "spinkernel.hamiltonian",
    "read_fids": "spinkernel.vendors.reading",
}
__all__ = list(_PUBLIC_NAMES)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC_NAMES:
        raise AttributeError(f"module 'spinkernel' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC_NAMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
