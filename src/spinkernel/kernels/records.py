"""What a kernel file's `settings` hold. They stay plain JSON, so that a file opens without this library."""

from typing import Any, TypedDict


class SimulationRecord(TypedDict, total=False):
    """The settings of a simulated kernel: the arguments of the `SpinKernel` that made it."""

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
    """The settings of the virtual spectrometer's model of its sample."""

    model: str
    anisotropy: list[float]
    cycles: int
    cycle_us: float
    cells: int
    samples: int
    step_us: float
    seed: int


class FitRecord(TypedDict, total=False):
    """The settings of a kernel that was fitted to acquisitions. Errors and noise are in units of k."""

    cycles: int
    acquisitions: list[str]
    copies: list[str]
    """Folders that hold the FIDs of another, and were not counted."""
    rows_acquired: int
    rows_scheduled: int
    rows_needed: int | None
    """About how many more would complete it: 0 if it is complete, None where more rows would not help."""
    scans: int
    """The number of scans in each row of the largest acquisition."""
    frequency_mhz: float
    cycle_us: float
    """Only where a schedule records its sequence."""
    sequence: dict[str, Any]
    """The fields of that `RecordedSequence`."""
    findings: list[str]
    """The artefacts that were found, in sentences that start with their folder."""
    dropped_rows: dict[str, list[int]]
    """By folder, the FIDs that were not used, counted from 1."""
    noise: float | None
    """The standard deviation of one row."""
    scatter: float
    """The root mean square by which the rows scatter beyond that noise."""
    echo_height: float | None
    """Relative to the reference FID, where there is one."""
    highest_orders: dict[str, int]
    predicted_error: float
    """The standard error of k: its root mean square over all angles."""
    worst_error: float
    """The half-width of the 95% band at the worst angle, which `ingest.error_limit` bounds."""
    intensity_error: float | None
    """The standard error of a typical coefficient."""
    lowest_eigenvalue: float
    repair: float | None
    """The largest change of k by the projection onto valid kernels."""
    residual_over_noise: dict[str, float]
    cluster_size: float | None
    """K = 2 Σ m² I_m, or None if it is withheld. This and the following are there for one component only."""
    cluster_size_error: float | None
    gaussian_cluster_size: float | None
    """The K of a least-squares fit of a exp(−m²/K) to the intensities. None whenever `cluster_size` is."""
    gaussian_cluster_size_error: float | None
    cluster_size_note: str
    """Why the cluster sizes are withheld. Empty if they are given."""
    order_step: int
    """2 for even orders, and 1 for all orders."""
    orders: list[int]
    """The coherence orders m from 0 up. This and the intensities need a fit."""
    intensities: list[float]
    """I_m at those orders, before the projection onto valid kernels."""
    intensity_errors: list[float]


class KernelRecord(SimulationRecord, LatticeRecord, FitRecord, total=False):
    """A kernel has the keys of its own kind."""
