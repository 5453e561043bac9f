"""The sample's line shape: that part of the FIDs which varies with the phases of the sequence.

A background is the same at every phase, so whatever varies with the phase belongs to the sample. If that has
more than one shape, the sample has several components. A drifting field would look the same, and is corrected
first.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from spinkernel.ingest.projection.background import MOST_ITERATIONS, energy, without
from spinkernel.ingest.projection.noise import FEWEST_ROWS_TO_COMPARE, SIGNIFICANT_CHI_SQUARE, Noise
from spinkernel.schedules.schedule import Schedule

NEGLIGIBLE_SHARE = 0.005
"""A second line shape, a background or an effect of drift is negligible below this share of the signal."""


def phase_variation(rows: np.ndarray, schedule: Schedule, noise: Noise) -> np.ndarray:
    """Return the combination of the FIDs that varies most with the distance from the echo.

    The rows of each N are averaged in bins of that distance, which suppresses what varies only with time.
    The result is the leading singular vector of the centred bin means, found where they hold signal. It has
    the noise of one FID, and is zero if nothing varies.
    """
    contrasts = []
    for cycles in np.unique(schedule.cycles[~schedule.is_reference]):
        own = schedule.cycles == cycles
        ranks = np.unique(schedule.distances_deg[own].round(3), return_inverse=True)[1]
        # The bins are narrowest near the echo, where a kernel changes fastest.
        bins = np.floor(3 * np.sqrt(ranks))
        members = (bins[:, None] == np.unique(bins)[1:]).astype(float)
        basis = np.linalg.qr(np.column_stack([np.ones(len(bins)), members]))[0][:, 1:]
        contrasts.append(basis.T @ rows[own])
    return _leading_shape(np.concatenate([rows[:0], *contrasts]), noise)


def _leading_shape(rows: np.ndarray, noise: Noise) -> np.ndarray:
    """Return the unit combination of the rows with the most signal, or zeros if they hold only noise."""
    coefficients = noise.support(rows).coefficients(rows)
    if not coefficients.size:
        return np.zeros(rows.shape[1], complex)
    # The strongest frequencies fix the combination as well as all would.
    strongest = coefficients[:, np.argsort(np.linalg.norm(coefficients, axis=0))[-64:]]
    return np.linalg.svd(strongest, full_matrices=False)[0][:, 0].conj() @ rows


def residuals(rows: np.ndarray, mean: np.ndarray, variation: np.ndarray) -> np.ndarray:
    """Return each FID less the mean FID, and less its own best multiple of the variation.

    The variation has the noise of one FID, which a strong row would show as its own. So each residual is
    scaled back to that noise.
    """
    deviations = rows - mean
    multiples = (deviations @ variation.conj() / max(energy(variation), 1e-300))[:, None]
    deviations -= multiples * variation
    deviations *= 1 / np.hypot(1, np.abs(multiples))
    return deviations


def shifted(rows: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return the FIDs moved down in frequency, each by its offset in radians per point."""
    return rows * np.exp(-1j * np.outer(offsets, np.arange(rows.shape[1]))) if offsets.any() else rows


def field_drift(rows: np.ndarray, schedule: Schedule, noise: Noise) -> tuple[np.ndarray, np.ndarray]:
    """Return each FID's offset in radians per point, and the `phase_variation` with those offsets taken out.

    A small offset δ adds i δ t × line to an FID. Gauss–Newton steps estimate δ from that term, smoothed as a
    random walk over the rows, for as long as they bring the FIDs significantly nearer to one line shape.
    All offsets are zero if the field is steady.
    """
    offsets, aligned, least = np.zeros(len(rows)), rows, np.inf
    variation = phase_variation(rows, schedule, noise)
    best = offsets, variation
    for _ in range(MOST_ITERATIONS if len(rows) >= FEWEST_ROWS_TO_COMPARE else 0):
        if not (line := noise.denoised(variation)).any():
            break
        left, variance = residuals(aligned, aligned.mean(axis=0), variation), noise.along(line) ** 2
        if (misfit := energy(left) / variance) > least - SIGNIFICANT_CHI_SQUARE:
            break
        best, least = (offsets, variation), misfit
        amplitudes = aligned @ line.conj() / energy(line)
        slope = without(line[:, None], 1j * np.arange(len(line)) * line)
        observed = aligned @ slope.conj() / max(energy(slope), 1e-300)
        power = np.abs(amplitudes) ** 2 + 1e-300
        # A background adds the same to every row. The weakest rows show it best, as drift hardly acts on
        # them.
        weakness = 1 / (power + power.max() / 100)
        observed -= np.polyfit(amplitudes, observed, 1, w=np.sqrt(weakness))[1]
        steps = observed * amplitudes.conj() / power
        # An offset is real, so the imaginary parts show how much else disturbs it.
        disturbance = max(
            variance / max(energy(slope), 1e-300), np.average(power * steps.imag**2, weights=weakness)
        )
        offsets = _smoothed(offsets + steps.real, power / disturbance)
        if not offsets.any():
            break
        aligned = shifted(rows, offsets)
        variation = phase_variation(aligned, schedule, noise)
    return best


def _smoothed(observed: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Smooth a series as a random walk (Whittaker's smoother), and centre it. `weights` are 1 / variance.

    The walk's step has the size of the greatest marginal likelihood. The result is zero unless the series
    varies significantly.
    """
    scale = weights.mean()
    observed, weights = observed - np.average(observed, weights=weights), weights / scale
    neighbours = np.r_[1, np.full(len(observed) - 2, 2), 1]
    # Each score is −2 log likelihood, but for a constant.
    best, least = 0 * observed, scale * weights @ observed**2 + np.log(weights.sum()) - SIGNIFICANT_CHI_SQUARE
    for stiffness in 10.0 ** np.arange(-8, 6):
        factor = scipy.linalg.cholesky_banded(
            [np.full(len(observed), -stiffness), weights + stiffness * neighbours]
        )
        walk = scipy.linalg.cho_solve_banded((factor, False), weights * observed)
        score = scale * (weights * observed) @ (observed - walk)
        score += 2 * np.log(factor[1]).sum() - (len(observed) - 1) * np.log(stiffness)
        if score < least:
            best, least = walk, score
    return best


@dataclass(frozen=True, eq=False)
class Components:
    """Two line shapes of a sample whose FID changes its shape with the phase."""

    falls_first: np.ndarray
    """The FID that is lost just beside the echo, which is mostly that of the larger clusters."""
    falls_last: np.ndarray
    """The FID that is lost furthest from the echo, which is that of the smaller clusters."""


def find_components(
    rows: np.ndarray, schedule: Schedule, values: np.ndarray, phases: np.ndarray, noise: Noise
) -> Components | None:
    """Test whether the FIDs of one N have more than one line shape, and return two of them if so.

    A single bad FID, such as one that lost a scan, can pass for a second shape. So the shape must still show
    without the FID that holds most of it. Echoes always stay, as a sharp peak may have no other row.

    Args:
        rows: the FIDs.
        schedule: their rows.
        values: their signed projections on the line, with the echo near 1.
        phases: the receiver's phase at each, in radians.
        noise: that of one FID.
    """
    if len(rows) < 1.5 * FEWEST_ROWS_TO_COMPARE:
        return None
    amplitudes = _second_shape_amplitudes(rows, schedule, values, phases, noise)
    if amplitudes is None:
        return None
    others = np.arange(len(rows)) != np.argmax(np.abs(amplitudes) * ~schedule.is_echo)
    if (
        _second_shape_amplitudes(rows[others], schedule[others], values[others], phases[others], noise)
        is None
    ):
        return None
    polynomial = np.polynomial.polynomial.polyfit(values, rows * np.exp(-1j * phases)[:, None], 3)
    low, third, two_thirds, high = np.vander(np.linspace(values.min(), values.max(), 4), 4, True) @ polynomial
    return Components(high - two_thirds, third - low)


def _second_shape_amplitudes(
    rows: np.ndarray, schedule: Schedule, values: np.ndarray, phases: np.ndarray, noise: Noise
) -> np.ndarray | None:
    """Return each FID's amplitude of a second line shape, or None if there is none. See `find_components`.

    With one shape, every point of an FID is linear in the FID's signed value u. A component of another
    cluster size adds another smooth function of the phase. So the FIDs are regressed on u and on further
    terms: u², u³, and Gaussians of the distance from the echo. Those must stand out from the noise, be large
    enough to matter, and explain most of what varies along their shape, which hum and a changing background
    do not.
    """
    receiver = np.exp(1j * phases)[:, None]
    widths_deg = schedule.period_deg / 4 / 2.25 ** np.arange(min(4, len(rows) // FEWEST_ROWS_TO_COMPARE))
    gaussians = np.exp(-((schedule.distances_deg[:, None] / widths_deg) ** 2))
    # A background is constant, or follows the receiver's phase and the drift of its gain.
    terms = receiver * np.column_stack([np.arange(len(rows)), np.vander(values, 4, True), gaussians])
    basis = np.linalg.qr(np.column_stack([np.ones(len(rows)), terms]))[0]
    # The first four columns span the background and the term that is linear in u.
    linear, further = basis[:, :4], basis[:, 4:]
    first = linear[:, -1].conj() @ rows
    others = without(first[:, None], rows.T @ further.conj()).T
    second = without(first[:, None], noise.denoised(_leading_shape(others, noise)))
    if not (first := noise.denoised(first)).any() or energy(second) <= NEGLIGIBLE_SHARE**2 * energy(first):
        return None
    along = without(linear, rows @ second.conj() / np.linalg.norm(second))
    unexplained = energy(without(basis, along))
    degrees_of_freedom = len(rows) - basis.shape[1]
    excess = unexplained - 2 * noise.along(second) ** 2 * degrees_of_freedom
    # Three quarters must be explained, and more of so few rows that the terms would explain much of anything.
    if energy(along) - unexplained < 3 * excess * (1 + (2 * further.shape[1] / degrees_of_freedom) ** 2):
        return None
    return along
