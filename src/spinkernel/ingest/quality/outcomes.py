"""The outcome of fitting one kernel: a kernel with its spin counts, or a refusal.

A refusal is stored like any other result. So the tables and pages of all samples can be made in spite of it,
and only what needs that very kernel is held up.
"""

import json
import shutil
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from os import PathLike
from pathlib import Path

from spinkernel.errors import InputError
from spinkernel.files.storage import atomic_write
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.records import KernelRecord


class State(StrEnum):
    """The state of a kernel, in the words of the kernels' page."""

    COMPLETE = "complete"
    INCOMPLETE = "incomplete"
    REFUSED = "refused"
    HELD_BACK = "held back by a refused folder"


@dataclass(frozen=True)
class SpinCount:
    """The spin count after one number of cycles, of a whole sample or of one region of its spectrum.

    A figure that is not known is None.
    """

    region: str = ""
    """Its name in `regions.csv`. Empty for the whole sample."""
    note: str = ""
    """Why there is no cluster size, or a doubt about the one that is given."""
    echo_height: float | None = None
    """Relative to the reference FID."""
    cluster_size: float | None = None
    """The second moment K = 2 Σ m² I_m."""
    cluster_size_error: float | None = None
    gaussian_cluster_size: float | None = None
    """The K of the best fit of I_m ∝ exp(−m²/K)."""
    gaussian_cluster_size_error: float | None = None
    orders: list[int] = field(default_factory=list)
    """The coherence orders m ≥ 0 of the fit."""
    intensities: list[float] = field(default_factory=list)
    """I_m at those orders. They sum to 1 over m of both signs."""
    intensity_errors: list[float] = field(default_factory=list)
    plain_orders: list[int] = field(default_factory=list)
    plain_intensities: list[float] = field(default_factory=list)
    """The same from a plain Fourier transform, which shows odd orders too."""


@dataclass(frozen=True)
class KernelOutcome:
    """The result of fitting all the folders of one sample, D and N."""

    kernel: KernelId
    state: State
    reason: str = ""
    """Why the kernel is not complete."""
    record: KernelRecord = field(default_factory=KernelRecord)
    """The kernel's `settings`. Empty if there is no kernel."""
    counts: list[SpinCount] = field(default_factory=list)
    """The count of the whole sample, and then of each region. Empty for two components."""

    @property
    def has_kernel(self) -> bool:
        """False if the fit, or one of its folders, was refused."""
        return self.state in (State.COMPLETE, State.INCOMPLETE)


def save_outcome(path: str | PathLike[str], outcome: KernelOutcome) -> None:
    """Write an outcome as JSON."""
    with atomic_write(path) as partial:
        partial.write_text(json.dumps(asdict(outcome)))


def load_outcome(path: str | PathLike[str]) -> KernelOutcome:
    """Read what `save_outcome` wrote."""
    stored = json.loads(Path(path).read_bytes())
    kernel = KernelId(**stored["kernel"] | {"source": Source(stored["kernel"]["source"])})
    counts = [SpinCount(**count) for count in stored["counts"]]
    return KernelOutcome(kernel, State(stored["state"]), stored["reason"], stored["record"], counts)


def accept_kernel(outcome: KernelOutcome, fitted: str, accepted: str) -> None:
    """Copy the kernel file `fitted` to `accepted`, or raise the refusal and leave an older file as it is."""
    if not outcome.has_kernel:
        raise InputError(outcome.reason)
    with atomic_write(accepted) as partial:
        shutil.copyfile(fitted, partial)
