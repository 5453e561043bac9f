"""The kernel file: one format for simulated, measured and virtual kernels."""

from os import PathLike

from spinkernel.errors import InputError
from spinkernel.files.archives import load_archive, save_archive
from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import FourierKernel

FORMAT_VERSION = 2
"""It adds `sines`. A kernel without them is written in format 1, which every release opens."""


def save_kernel(path: str | PathLike[str], kernel: FourierKernel) -> None:
    description = {
        "format_version": 1 if kernel.sines is None else 2,
        "source": kernel.source,
        "settings": kernel.settings,
        "incomplete": kernel.incomplete,
    }
    optional = {"unrepaired": kernel.unrepaired, "errors": kernel.errors, "sines": kernel.sines}
    present = {name: array for name, array in optional.items() if array is not None}
    save_archive(path, description, coefficients=kernel.coefficients, **present)


def load_kernel(path: str | PathLike[str]) -> FourierKernel:
    """Open a simulated, measured or virtual kernel: any file under `results/kernels/`.

    Args:
        path: the `.npz` file, such as "results/kernels/measured/D1_N3.npz".

    Returns:
        A `FourierKernel`. `kernel(X, Y)` is the Gram matrix of (samples, components) angles in radians, and
        `kernel.source` and `kernel.settings` say what made it.

    Raises:
        InputError: if the file is damaged, no kernel, or of a later release's format.
    """
    description, arrays = load_archive(path)
    if "coefficients" not in arrays or "format_version" not in description:
        raise InputError(f"{path}: not a kernel file")
    if (version := description["format_version"]) > FORMAT_VERSION:
        raise InputError(f"{path}: kernel format {version} needs a newer release of spinkernel")
    return FourierKernel(
        arrays["coefficients"],
        source=Source(description["source"]),
        settings=description["settings"],
        unrepaired=arrays.get("unrepaired"),
        incomplete=description["incomplete"],
        errors=arrays.get("errors"),
        sines=arrays.get("sines"),
    )
