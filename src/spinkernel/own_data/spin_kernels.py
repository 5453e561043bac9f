"""The spin kernels of a job: stored as series for one or two features, and simulated row by row for more."""

from collections.abc import Iterable, Mapping
from typing import Any

from spinkernel.kernels.series import FourierKernel
from spinkernel.kernels.storage import load_kernel
from spinkernel.simulation.configured import spin_kernel
from spinkernel.simulation.spin_kernel import SpinKernel


def chosen_kernel(
    model: str, setting: float, settings: Mapping[str, Any]
) -> FourierKernel | SpinKernel | None:
    """`settings["stored"]` lists the model, τ or N, and path of each kernel file. A baseline gets None."""
    stored = {(name, value): path for name, value, path in settings["stored"]}
    if (model, setting) in stored:
        return load_kernel(stored[model, setting])
    return spin_kernel(settings["system"], setting) if model == "spin" else None


def incomplete_notes(paths: Iterable[str]) -> list[str]:
    return [
        f"The {kernel.source} kernel of N = {kernel.settings['cycles']} is incomplete, and was left out: "
        f"{kernel.incomplete}."
        for kernel in map(load_kernel, paths)
        if kernel.incomplete
    ]
