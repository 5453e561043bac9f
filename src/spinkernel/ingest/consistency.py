"""Which acquisitions may be pooled: those of one kind, one magnet and one sequence, each counted once."""

from dataclasses import astuple
from itertools import combinations

import numpy as np

from spinkernel.errors import InputError
from spinkernel.ingest.acquisition import Acquisition
from spinkernel.schedules.schedule import RecordedSequence

# Retuning moves the carrier by some kHz. Magnets of one nominal field differ by a hundred and more.
_LARGEST_RETUNE_MHZ = 0.05


def check_alike(acquisitions: list[Acquisition]) -> None:
    """Raise `InputError` for two that did not measure the same thing in the same way."""
    for one, other in combinations(acquisitions, 2):
        both = f"{one.folder} and {other.folder}"
        remedy = "Name them as different samples in ingest.samples, or add one to ingest.exclude"
        if one.source != other.source:
            raise InputError(f"virtual and measured data cannot be pooled: {both}")
        low, high = sorted([one.frequency_mhz, other.frequency_mhz])
        if low > 0 and high - low > _LARGEST_RETUNE_MHZ:
            raise InputError(
                f"{both} cannot be pooled: they were measured at different frequencies, "
                f"{one.frequency_mhz:.3f} and {other.frequency_mhz:.3f} MHz. {remedy}"
            )
        first, second = one.schedule.sequence, other.schedule.sequence
        if first and second and _differ(first, second):
            raise InputError(
                f"{both} cannot be pooled: they record different sequences ({first}; and {second}). {remedy}"
            )


def without_copies(acquisitions: list[Acquisition]) -> list[Acquisition]:
    """Of acquisitions that hold the same FIDs, keep the one that went furthest."""
    kept: list[Acquisition] = []
    for candidate in sorted(acquisitions, key=lambda acquisition: -len(acquisition.schedule)):
        count = len(candidate.schedule)
        originals = (
            other for other in kept if np.array_equal(other.fingerprints[:count], candidate.fingerprints)
        )
        if (original := next(originals, None)) is None:
            kept.append(candidate)
        elif not np.allclose(_columns(original)[:count], _columns(candidate), rtol=0, atol=0.01):
            raise InputError(
                f"{original.folder} and {candidate.folder} contradict each other: they hold the same FIDs "
                "with different schedules, so one schedule.csv does not belong to its data"
            )
    return [acquisition for acquisition in acquisitions if acquisition in kept]


def _differ(one: RecordedSequence, other: RecordedSequence) -> bool:
    """In any setting that both record."""
    return any(
        None not in pair and pair[0] != pair[1] for pair in zip(astuple(one), astuple(other), strict=True)
    )


def _columns(acquisition: Acquisition) -> np.ndarray:
    schedule = acquisition.schedule
    return np.column_stack([schedule.cycles, schedule.forward_deg, schedule.backward_deg])
