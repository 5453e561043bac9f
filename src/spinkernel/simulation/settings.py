"""From the config's `simulation` section to a kernel."""

from typing import Any

import numpy as np

from spinkernel.errors import InputError
from spinkernel.files.spreadsheet import read_matrix, read_table
from spinkernel.hamiltonian import checked_couplings, dipolar_couplings, random_couplings


def couplings_from_settings(settings: dict[str, Any], spins: int) -> np.ndarray:
    kind, path = settings["kind"], settings["file"]
    if kind == "random":
        if path is not None:
            raise InputError(
                f"config.yaml: couplings.file is {path}, so couplings.kind must be dipolar or matrix"
            )
        return settings["scale"] * random_couplings(spins, settings["seed"])
    if path is None:
        raise InputError(f"config.yaml: couplings of the kind {kind} need couplings.file")
    if kind == "dipolar":
        table = read_table(path, "xyz")
        numbers = np.column_stack([table.numbers(axis) for axis in "xyz"])
    else:
        numbers = read_matrix(path)
    try:
        couplings = checked_couplings(dipolar_couplings(numbers) if kind == "dipolar" else numbers)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if len(couplings) != spins:
        raise InputError(f"{path}: describes {len(couplings)} spins, but config.yaml asks for {spins}")
    return settings["scale"] * couplings
