"""Checks that need no fit: rows that measure the same point must agree, and no data may count twice."""

from itertools import combinations

import numpy as np

from spinkernel.errors import InputError
from spinkernel.ingest.acquisition import Acquisition
from spinkernel.ingest.rows import Rows, far_beyond_noise, rms, rows_of
from spinkernel.ingest.values import WRONG_SCHEDULE


def check_twins(acquisition: Acquisition, residual_limit: float) -> None:
    """k(x, x′) against k(x′, x), and against its other repeats in the same acquisition."""
    for tally in acquisition.tallies:
        differences, errors = rows_of(acquisition, tally.cycles).twin_differences()
        if far_beyond_noise(differences, errors, np.sqrt(2) * max(residual_limit, tally.gain_drift or 0)):
            raise InputError(
                f"{acquisition.folder}: {WRONG_SCHEDULE}, or the run went wrong: at N = {tally.cycles}, "
                f"rows that must agree, such as k(x, x′) and k(x′, x), differ by {rms(differences):.2g} "
                f"where noise explains {rms(errors):.2g} (see ingest.residual_limit)"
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


def check_shared_points(parts: dict[str, Rows], disagreement_limit: float) -> None:
    """`parts` holds each folder's rows of one kernel."""
    merged = {folder: rows.merged() for folder, rows in parts.items()}
    for (one_folder, one), (other_folder, other) in combinations(merged.items(), 2):
        _, mine, theirs = np.intersect1d(one.points, other.points, assume_unique=True, return_indices=True)
        errors = np.hypot(one.errors[mine], other.errors[theirs])
        differences = one.values[mine] - other.values[theirs]
        check_agreement(one_folder, other_folder, differences, errors, disagreement_limit)


def check_agreement(one: str, other: str, differences: np.ndarray, errors: np.ndarray, limit: float) -> None:
    # A few rows may all lie where k is large and drift tells most, so they must differ by more.
    if len(differences) and far_beyond_noise(
        differences, errors, limit * max(1, 3 / np.sqrt(len(differences)))
    ):
        raise InputError(
            f"{one} and {other} contradict each other: their kernel values differ by {rms(differences):.2g} "
            f"where noise explains {rms(errors):.2g} (see ingest.disagreement_limit). If one is another "
            "sample, a bad run or has the wrong schedule.csv, add it to ingest.exclude"
        )


def _columns(acquisition: Acquisition) -> np.ndarray:
    schedule = acquisition.schedule
    return np.column_stack([schedule.cycles, schedule.forward_deg, schedule.backward_deg])
