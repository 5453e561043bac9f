"""The multiple-quantum spectrum by a plain Fourier transform, to set beside the fit."""

from collections.abc import Sequence

import numpy as np

from spinkernel.ingest.projection.acquisition import Acquisition


def plain_transform(
    acquisitions: Sequence[Acquisition], cycles: int, shifts_deg: Sequence[float]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the orders m ≥ 0 and the intensities I_m = Re mean(value × exp(−i m (φ − shift))) of one N.

    The intensities are scaled to sum to 1 over m of both signs, and averaged over the acquisitions. Odd
    orders are included where a sweep covers a whole turn. Both arrays are empty if no acquisition has
    phases in equal steps over a period.

    Args:
        acquisitions: sweeps of one component.
        cycles: N.
        shifts_deg: where the echo of each lies, which sets the first-order phase correction.
    """
    by_order: dict[int, list[float]] = {}
    for acquisition, shift_deg in zip(acquisitions, shifts_deg, strict=True):
        schedule = acquisition.schedule
        rows = (schedule.cycles == cycles) & acquisition.sound
        phases_deg = (schedule.forward_deg - schedule.backward_deg)[rows, 0]
        for step in range(1, schedule.order_step + 1):
            if spectrum := _transform(phases_deg, acquisition.values[rows], step, shift_deg):
                for order, intensity in spectrum.items():
                    by_order.setdefault(order, []).append(intensity)
                break
    orders = sorted(by_order)
    return np.array(orders, int), np.array([np.mean(by_order[order]) for order in orders])


def _transform(phases_deg: np.ndarray, values: np.ndarray, step: int, shift_deg: float) -> dict[int, float]:
    """Transform over the period 360° / `step`. The result is empty unless the phases make a grid on it.

    Repeated phases are averaged. Up to a tenth of the grid may be missing, and is interpolated.
    """
    if len(phases_deg) < 2:
        return {}
    turns = (phases_deg - phases_deg[0]) * step / 360
    gaps = np.diff(np.unique(turns.round(4) % 1), append=1)
    points = int(np.round(gaps / np.median(gaps)).sum())
    places = np.round(turns * points).astype(int) % points
    counts = np.bincount(places, minlength=points)
    if (
        np.abs(turns * points - np.round(turns * points)).max() > 0.1
        or np.mean(counts > 0) < 0.9
        or points < 2
    ):
        return {}
    known = np.flatnonzero(counts)
    grid = np.interp(
        np.arange(points), known, np.bincount(places, values)[known] / counts[known], period=points
    )
    orders = step * np.arange(points // 2 + 1)
    intensities = (np.fft.rfft(grid) * np.exp(1j * orders * np.radians(shift_deg - phases_deg[0]))).real
    # At the Nyquist order, m and −m share one coefficient.
    intensities[-1] /= 2 - points % 2
    total = 2 * intensities.sum() - intensities[0]
    return dict(zip(orders.tolist(), intensities / total, strict=True)) if total > 0 else {}
