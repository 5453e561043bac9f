"""Mistakes in the schedule of a sweep that the rows show by themselves, and that a fit could hide."""

import numpy as np

from spinkernel.ingest.runs import Run

HALF_TYPED_AS_WHOLE = (
    "the rows repeat only after 360°, where a kernel does after 180°. Most likely a sweep of 180° "
    "was typed as 360°: halve the angles in schedule.csv"
)
# Shares of the strongest rows. Drift does not carry a row from one to the other.
_WEAK, _STRONG = 0.5, 0.8
# Fewer references than this are no sweep, and fewer weak ones than this share may be bad FIDs.
_FEWEST_REFERENCES, _WEAK_SHARE = 8, 0.2
# A row of this many times its error is surely signal.
_CLEAR = 10


def mistyped_sweep(run: Run) -> str:
    """The cause and its remedy, or nothing."""
    if _references_swing(run):
        return (
            "its references (cycles 0) fall and rise like a kernel, where plain FIDs are all alike. "
            "Does the run really hold N = 0? If not, every N in schedule.csv is wrong"
        )
    return f"at N = {run.cycles}, {HALF_TYPED_AS_WHOLE}" if _lacks_the_echo_at_180(run) else ""


def _references_swing(run: Run) -> bool:
    """A step in gain changes them once, and a bad FID stands alone."""
    acquisition = run.acquisition
    sizes = np.abs(acquisition.amplitudes[acquisition.schedule.is_reference & acquisition.sound])
    if len(sizes) < _FEWEST_REFERENCES:
        return False
    neighbours = np.lib.stride_tricks.sliding_window_view(np.pad(sizes, 1, "edge"), 3)
    shares = np.median(neighbours, axis=1) / np.quantile(sizes, 0.9)
    weak = shares[(shares < _WEAK) | (shares > _STRONG)] < _WEAK
    return bool(weak.sum() > _WEAK_SHARE * len(sizes) and np.count_nonzero(np.diff(weak)) > 1)


def _lacks_the_echo_at_180(run: Run) -> bool:
    """Of a sweep in order: it is strong at both ends, and weak all round its middle, where an echo is due."""
    phases = run.angles_deg[:, 2]
    phases = np.abs(phases - phases[0]) if len(run) else phases
    if run.components > 1 or len(run) < 2 or (np.diff(phases) <= 0).any() or not 340 < phases[-1] <= 360:
        return False
    sizes = np.abs(run.values)
    ends, middle = min(sizes[0], sizes[-1]), sizes[np.abs(phases - 180) < 30]
    return bool(len(middle) > 2 and ends > _CLEAR * run.errors.max() and middle.max() < _WEAK * ends)
