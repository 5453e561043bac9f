"""The background: what the FIDs hold besides the sample's line, as a sum of damped exponentials.

The rows vary in the sample's line shape alone, whereas their mean holds the background too:

    mean(t) = μ × variation(t) + Σ_j β_j exp(−λ_j t − γ_j t²) + noise

Exponentials are added one by one while they lower χ² significantly. Their complex rates λ and γ are fitted by
Gauss–Newton steps, with the linear unknowns μ and β solved at each step (variable projection).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from spinkernel.ingest.projection.noise import SIGNIFICANT_CHI_SQUARE

# Ring-down, a mobile phase, the probe's background, and one for whichever of them is no plain exponential.
_MOST_EXPONENTIALS = 4
MOST_ITERATIONS = 20
# A rate that is fitted stays above this, which tells it from one that is fixed at zero.
_SLOWEST = 1e-15
# Exponentials that imitate all but this share of the line have taken the sample for a background.
LEAST_LEFT_OF_THE_LINE = 0.03
# An unseen background is taken to last this share of the mean time of the line's power: 12 µs for adamantane.
_UNSEEN_DECAY_TIME = 0.7
# The prior odds against such a background, or against a background that is no exponential.
_ODDS_AGAINST = 15


@dataclass(frozen=True, eq=False)
class Background:
    """The fit of the mean FID with one set of exponentials. Times are counted in points."""

    rates: np.ndarray
    """Complex λ and γ, (exponentials, 2). γ is 0 unless the data call for a Gaussian decay."""
    shapes: np.ndarray
    """The exponentials as columns, followed by a constant if the receiver's offset is fitted."""
    line: np.ndarray
    """The part of the sample's line that the shapes cannot imitate."""
    multiple: complex
    """μ."""
    mismatch: np.ndarray
    """The mean less μ times the variation, which leaves the background and noise."""
    misfit: float
    """χ², but for a constant."""

    @property
    def noise(self) -> float:
        """The noise of the mismatch, where that of the mean is 1."""
        return math.hypot(1, abs(self.multiple))

    @property
    def residual(self) -> np.ndarray:
        """The part of the mismatch that the shapes do not explain."""
        return without(self.shapes, self.mismatch)

    @property
    def slopes(self) -> np.ndarray:
        """The derivatives of each exponential by its two rates, as (points, exponentials, 2)."""
        points = np.arange(len(self.line), dtype=float)
        return -self.shapes[:, : len(self.rates), None] * points[:, None, None] ** [1, 2]

    @property
    def heights(self) -> np.ndarray:
        """β, for each of the shapes."""
        return np.linalg.lstsq(self.shapes, self.mismatch, rcond=1e-10)[0]

    def gain_over(self, other: "Background") -> float:
        """Return by how much χ² is lower than that of the other fit."""
        return (other.misfit - self.misfit) / max(self.noise, other.noise) ** 2

    def regress(self, further: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fit the mismatch with the shapes and further columns. Return the coefficients and their covariance.

        The line takes part as well, so that the covariance includes the uncertainty of μ.
        """
        columns = np.column_stack([self.shapes, further, self.line])
        norms = np.maximum(np.linalg.norm(columns, axis=0), 1e-30)
        inverse = (np.linalg.pinv(columns / norms) / norms[:, None])[:-1]
        return inverse @ self.mismatch, self.noise**2 * inverse @ inverse.conj().T

    def leakage(self, weights: np.ndarray) -> float:
        """Return the standard error of what background still adds to the real part of `weights @ mean`.

        The weights are orthogonal to the exponentials as fitted. But each may have another rate or another
        form, and a broad background may have gone unseen. Those alternatives count with their posterior
        probability, so mostly where the residual hints at them.
        """
        points, slopes, fitted = np.arange(len(weights)), self.slopes, self.rates != 0
        power = np.abs(self.line) ** 2
        unseen = np.exp(-points / max(_UNSEEN_DECAY_TIME * np.average(points, weights=power), 1))
        window = np.cumsum(power) - power < 0.999 * power.sum()
        reduced_chi_square = max(1.0, float(np.mean(np.abs(self.residual[window] / self.noise) ** 2)) / 2)

        def effect_and_variance(alternatives: np.ndarray) -> tuple[float, float]:
            """Fit these further columns, and return what they add to the projection, with its variance."""
            coefficients, covariance = self.regress(alternatives)
            known, effects = self.shapes.shape[1], weights @ alternatives
            variance = reduced_chi_square * (effects @ covariance[known:, known:] @ effects.conj()).real
            return (effects @ coefficients[known:]).real, variance

        _, of_rates = effect_and_variance(slopes[:, fitted])
        effect, of_all = effect_and_variance(np.column_stack([slopes[:, fitted], slopes[:, ~fitted], unseen]))
        probability = 1 / (1 + _ODDS_AGAINST * np.exp(-(effect**2) / max(2 * of_all, 1e-300)))
        return float(np.sqrt(of_rates + probability * (max(of_all - of_rates, 0) + effect**2)))


@dataclass(frozen=True, eq=False)
class BackgroundSearch:
    """The search for the background. Each FID here is scaled so that its noise is 1 in the real part."""

    mean: np.ndarray
    variation: np.ndarray
    line: np.ndarray
    """The variation, denoised."""
    noise_energy: float
    """What noise still adds to the summed squares of `line`."""
    with_offset: bool
    """Whether a constant is fitted from the start."""
    first_multiple: complex = 0
    """The μ around which χ² is computed."""

    def best(self) -> Background:
        """Add exponentials, or let one decay as a Gaussian, until no such change is significant."""
        best = self.with_rates(np.empty((0, 2), complex))
        for _ in range(2 * _MOST_EXPONENTIALS):
            # χ² is accurate only near its first μ, so the last change is refined again around the new one.
            for _ in range(3 if len(best.rates) else 1):
                search = replace(self, first_multiple=best.multiple)
                trial = best = search._refined(best.rates)
            # Of two changes that do about as well, the earlier is the simpler.
            for rival in map(search._refined, _candidate_rates(best)):
                trial = rival if rival.gain_over(trial) > SIGNIFICANT_CHI_SQUARE else trial
            if trial is best:
                break
            # The change may have made an earlier exponential needless.
            fewer = range(len(best.rates) if len(trial.rates) > 1 else 0)
            rivals = (search._refined(np.delete(trial.rates, index, axis=0)) for index in fewer)
            best = next((each for each in rivals if trial.gain_over(each) < SIGNIFICANT_CHI_SQUARE), trial)
        return best

    def with_rates(self, rates: np.ndarray) -> Background:
        """Fit mean = μ × variation + background by least squares, for exponentials of these fixed rates.

        `rates` is (exponentials, 2), with λ and γ of each exp(−λ t − γ t²). The exponentials are projected
        out, and μ is solved for in what remains. Noise in the variation would bias μ towards zero (regression
        dilution), so its energy is subtracted.
        """
        points = np.arange(len(self.mean), dtype=float)
        shapes = np.exp(-(points[:, None] ** [1, 2]) @ rates.T)
        shapes = np.column_stack([shapes, np.ones((len(points), int(self.with_offset)))])
        mismatch = self.mean - self.first_multiple * self.variation
        mismatch, line = without(shapes, np.column_stack([mismatch, self.line])).T
        overlap = float(np.vdot(line, self.variation).real)
        # The floor, at the energy of noise in one point, keeps μ finite where the shapes imitate the line.
        signal = max(overlap - self.noise_energy, overlap / 2, 1)
        change = (complex(np.vdot(line, mismatch)) + self.first_multiple * (overlap - signal)) / signal
        multiple = self.first_multiple + change
        least = max(LEAST_LEFT_OF_THE_LINE * energy(self.line), self.noise_energy)
        # Exponentials that absorb nearly all of the sample's line get a χ² that loses to any other fit.
        misfit = 1e300 if len(rates) and signal < least else energy(mismatch) - abs(change) ** 2 * signal
        return Background(rates, shapes, line, multiple, self.mean - multiple * self.variation, misfit)

    def _refined(self, rates: np.ndarray) -> Background:
        """Take Gauss–Newton steps in all rates, each halved until it lowers χ²."""
        best, count, free = self.with_rates(rates), len(rates), rates != 0
        for _ in range(MOST_ITERATIONS if count else 0):
            coefficients, _ = best.regress(best.slopes[:, free])
            step = np.zeros_like(rates)
            step[free] = coefficients[best.shapes.shape[1] :]
            step /= coefficients[:count, None] + 1e-300
            scales = np.abs(best.rates[:, :1].real) + np.sqrt(np.abs(best.rates[:, 1:])) + 1 / len(self.mean)
            step /= max(1, np.abs(step / scales ** [1, 2]).max())
            for share in 0.5 ** np.arange(6):
                rates = best.rates + share * step
                trial = self.with_rates(np.maximum(rates.real, _SLOWEST * free) + 1j * rates.imag)
                if trial.gain_over(best) > 0:
                    break
            if trial.gain_over(best) < 0.05:
                break
            best = trial
        return best


def _candidate_rates(background: Background) -> Iterator[np.ndarray]:
    """Yield the rates with each exponential in turn free to be Gaussian, and then with one more."""
    rates = background.rates
    for index in np.flatnonzero(rates[:, 1] == 0):
        freed = rates.copy()
        freed[index, 1] = _SLOWEST
        yield freed
    if len(rates) < min(_MOST_EXPONENTIALS, len(background.line) // 8):
        yield from (np.vstack([rates, [rate, 0]]) for rate in _new_rates(background))


def _new_rates(background: Background) -> list[complex]:
    """Return the exponentials that explain most of the residual, by themselves and with the line.

    The second finds a broad background, but may also be a poor copy of a longer exponential. For each decay
    time, one Fourier transform tries all frequencies.
    """
    known = np.linalg.qr(np.column_stack([background.shapes, background.line]))[0]
    vectors, best = np.vstack([background.residual, known.T]), [(-1.0, 0j), (-1.0, 0j)]
    for decay_time in 0.7 * 1.6 ** np.arange(math.log(3 * len(known), 1.6)):
        envelope = np.exp(-np.arange(min(len(known), 8 * decay_time)) / decay_time)
        length = 4 * 2 ** (len(envelope) - 1).bit_length()
        explained, *overlaps = np.abs(np.fft.fft(vectors[:, : len(envelope)] * envelope, length)) ** 2
        for index, taken in enumerate((sum(overlaps[:-1]), sum(overlaps))):
            gains = explained / np.maximum(energy(envelope) - taken, 1e-6 * energy(envelope))
            if gains.max() > best[index][0]:
                frequency = np.fft.fftfreq(length)[gains.argmax()]
                best[index] = gains.max(), complex(1 / decay_time, -2 * np.pi * frequency)
    # Refining a start that gains next to nothing would take most of the time on clean data.
    least = SIGNIFICANT_CHI_SQUARE / 2 * background.noise**2
    return list(dict.fromkeys(rate for gain, rate in best if gain > least))


def without(columns: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return the residual of the vectors from a least-squares fit with the columns."""
    return vectors - columns @ np.linalg.lstsq(columns, vectors, rcond=1e-10)[0]


def energy(array: np.ndarray) -> float:
    """Return the sum of the squared magnitudes."""
    return float(np.vdot(array, array).real)
