"""What a kernel file's `settings` hold. They stay plain JSON, so that a file opens without this library."""

from typing import TypedDict


class SimulationRecord(TypedDict, total=False):
    """Of a simulated kernel: the arguments of the `SpinKernel` that made it."""

    spins: int
    couplings: list[list[float]]
    anisotropy: list[float]
    """Eq. 14 where it is absent."""
    tau: float
    step: float | None
    state: str
    engine: str
    seed: int
    tolerance: float
    standard_error: float
    """The largest on a grid of inputs, and 0 for an exact kernel."""


class LatticeRecord(TypedDict, total=False):
    """Of the virtual spectrometer's model of its sample."""

    model: str
    anisotropy: list[float]
    cycles: int
    cycle_us: float
    cells: int
    samples: int
    step_us: float
    seed: int


class FitRecord(TypedDict, total=False):
    """Of a kernel that was fitted to acquisitions. Errors and noise are in units of k."""

    cycles: int
    acquisitions: list[str]
    copies: list[str]
    """Folders that hold the FIDs of another, and were not counted."""
    rows_acquired: int
    rows_scheduled: int
    noise: float | None
    """The standard deviation of one row."""
    echo_height: float | None
    """Relative to the reference FID, where there is one."""
    highest_orders: dict[str, int]
    predicted_error: float
    intensity_error: float | None
    """The standard error of a typical coefficient."""
    top_weight: float
    lowest_eigenvalue: float
    repair: float | None
    """The largest change of k that making it a valid kernel took."""
    residual_over_noise: dict[str, float]


class KernelRecord(SimulationRecord, LatticeRecord, FitRecord, total=False):
    """A kernel has the keys of its own kind."""
