"""The kernel file: one format for simulated, measured and virtual kernels."""

from os import PathLike

from spinkernel.errors import InputError
from spinkernel.files.archives import load_archive, save_archive
from spinkernel.kernels.series import FourierKernel

FORMAT_VERSION = 1


def save_kernel(path: str | PathLike[str], kernel: FourierKernel) -> None:
    description = {
        "format_version": FORMAT_VERSION,
        "source": kernel.source,
        "settings": kernel.settings,
        "incomplete": kernel.incomplete,
    }
    unrepaired = {} if kernel.unrepaired is None else {"unrepaired": kernel.unrepaired}
    save_archive(path, description, coefficients=kernel.coefficients, **unrepaired)


def load_kernel(path: str | PathLike[str]) -> FourierKernel:
    """Open a file under `results/kernels/`. Call the result as `kernel(X, Y)`, in radians."""
    description, arrays = load_archive(path)
    if "coefficients" not in arrays or "format_version" not in description:
        raise InputError(f"{path}: not a kernel file")
    if (version := description["format_version"]) > FORMAT_VERSION:
        raise InputError(f"{path}: kernel format {version} needs a newer release of spinkernel")
    return FourierKernel(
        arrays["coefficients"],
        source=description["source"],
        settings=description["settings"],
        unrepaired=arrays.get("unrepaired"),
        incomplete=description["incomplete"],
    )
