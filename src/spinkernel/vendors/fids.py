"""FIDs in memory, whichever spectrometer they came from."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Fids:
    data: np.ndarray
    """Complex, (rows, points), as stored: no padding, no unacquired rows, nothing scaled or shifted."""
    dwell_s: float
    frequency_mhz: float
    scans: int
    """How many scans were summed into each row."""
    group_delay: float = 0.0
    """The digital filter's delay in points, with its fraction."""
    virtual: bool = False
    """The virtual spectrometer made them."""
    full_scale: float | None = None
    """The largest real or imaginary part that a file of integers can hold."""
