"""Foreign signal: what the FIDs hold besides the sample's line, as a few damped waves.

The rows vary about their mean in the sample's line shape alone, whereas the mean holds the foreign signal
too. So once that is taken out, mean and variation are proportional. Damped waves are added until they are.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

# A wave is sought among some thousand lives and frequencies, the best of which lowers χ² by about 16 on
# noise.
_LEAST_GAIN = 32
# Ring-down, mobile protons, the probe's background, and one for whichever of them is no plain exponential.
_MOST_WAVES = 4
_LIVES_TRIED, _REFINEMENTS = 14, 20
# A rate that is fitted stays above this, which tells it from one that is not.
_SLOWEST = 1e-15
# Waves that imitate all but this share of the variation have taken the sample's line for the foreign one.
_LEAST_LEFT_OF_THE_LINE, _HOPELESS = 0.03, 1e300
# An unseen background is taken to live this share of the mean time of the line's power: 12 µs for adamantane.
_BACKGROUND_LIFE = 0.7
# Against such a background, or a wave that is no exponential, where nothing hints at one.
_ODDS_AGAINST = 15


@dataclass(frozen=True)
class Decay:
    """One damped wave that every FID holds."""

    height: float
    """At the window's start, relative to the sample's signal in the strongest FIDs."""
    life_us: float
    offset_khz: float


@dataclass(frozen=True, eq=False)
class Separation:
    """The sample's line and the foreign signal, told apart with a given set of waves."""

    points: np.ndarray
    """The points of the FIDs that are used, counted from the window's start."""
    rates: np.ndarray
    """Complex, (waves, 2): a wave is exp(−λ × point − γ × point²). γ is 0 unless the data call for it."""
    waves: np.ndarray
    """(points, waves + 1). The last is constant, for the receiver's offset."""
    line: np.ndarray
    """What the waves cannot imitate of the sample's line, in the phase that it has in the mean."""
    variation: np.ndarray
    """The same from the variation alone: noisier, but free of foreign signal that is not yet explained."""
    mismatch: np.ndarray
    """The mean, less the multiple of the variation that cancels the line in it."""
    noise: float
    """Of the mismatch, where that of the mean is 1."""
    misfit: float
    """The summed squares that the waves leave of the mismatch, less the variation's share of its noise."""

    @property
    def residual(self) -> np.ndarray:
        return without(self.waves, self.mismatch)

    @property
    def slopes(self) -> np.ndarray:
        """The derivative of each wave by its two rates, as (points, waves, 2)."""
        return -self.waves[:, :-1, None] * self.points[:, None, None] ** [1, 2]

    def gain_over(self, other: "Separation") -> float:
        """The fall in χ²."""
        return (other.misfit - self.misfit) / max(self.noise, other.noise) ** 2

    def regress(self, further: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mismatch as so much of each wave and of each further column, and the covariance of that."""
        columns = np.column_stack([self.waves, further, self.line])
        sizes = np.maximum(np.linalg.norm(columns, axis=0), 1e-30)
        inverse = (np.linalg.pinv(columns / sizes) / sizes[:, None])[:-1]
        return inverse @ self.mismatch, self.noise**2 * inverse @ inverse.conj().T


@dataclass(frozen=True, eq=False)
class MeanAndVariation:
    """Of the FIDs, each scaled so that its noise at the line's frequency is 1."""

    points: np.ndarray
    both: np.ndarray
    """(points, 2)."""
    noise_energy: float
    """What noise adds to the summed squares of either. Coloured noise adds less than 2 a point."""

    def separate(self) -> Separation:
        best = self._with_rates(np.empty((0, 2), complex))
        for _ in range(2 * _MOST_WAVES):
            trial = best
            # Of two changes that do about as well, the earlier is the plainer.
            for rival in map(self._refined, _next_rates(best)):
                trial = rival if rival.gain_over(trial) > _LEAST_GAIN else trial
            if trial is best:
                break
            # The change may have made an earlier wave needless.
            fewer = range(len(best.rates) if len(trial.rates) > 1 else 0)
            rivals = (self._refined(np.delete(trial.rates, index, axis=0)) for index in fewer)
            enough = trial.misfit + _LEAST_GAIN * trial.noise**2
            best = next((rival for rival in rivals if rival.misfit < enough), trial)
        return best

    def _with_rates(self, rates: np.ndarray) -> Separation:
        waves = np.column_stack([damped_waves(rates, self.points), np.ones(len(self.points))])
        mean, variation = without(waves, self.both).T
        # The variation's own noise would make the multiple too small, and leave some of the line as foreign.
        energy = max(_energy(variation) - self.noise_energy, _energy(variation) / 2)
        multiple = complex(np.vdot(variation, mean)) / energy
        least = max(_LEAST_LEFT_OF_THE_LINE * _energy(self.both[:, 1]), self.noise_energy / 2)
        usurped = len(rates) and _energy(variation) - self.noise_energy < least
        return Separation(
            points=self.points,
            rates=rates,
            waves=waves,
            line=multiple * (variation + multiple.conjugate() * mean),
            variation=variation,
            mismatch=self.both @ [1, -multiple],
            noise=math.hypot(1, abs(multiple)),
            misfit=_HOPELESS if usurped else _energy(mean) - abs(multiple) ** 2 * energy,
        )

    def _refined(self, rates: np.ndarray) -> Separation:
        """Gauss–Newton steps in all rates, each halved until it helps."""
        best, count, free = self._with_rates(rates), len(rates), rates != 0
        for _ in range(_REFINEMENTS):
            amounts, _ = best.regress(best.slopes[:, free])
            step = np.zeros_like(rates)
            step[free] = amounts[count + 1 :]
            step /= amounts[:count, None] + 1e-300
            scales = np.abs(best.rates[:, :1]) + np.sqrt(np.abs(best.rates[:, 1:])) + 1 / self.points[-1]
            step /= max(1, np.abs(step / scales ** [1, 2]).max())
            for share in 0.5 ** np.arange(6):
                rates = best.rates + share * step
                trial = self._with_rates(np.maximum(rates.real, _SLOWEST * free) + 1j * rates.imag)
                if trial.gain_over(best) > 0:
                    break
            if trial.gain_over(best) < 0.05:
                break
            best = trial
        return best


def unseparated(mean: np.ndarray, points: np.ndarray) -> Separation:
    """For rows that do not vary: the mean is all that shows the line, and any of it may be foreign."""
    level = np.ones((len(points), 1))
    line = without(level, mean)
    return Separation(points, np.empty((0, 2)), level, line, line, 0 * mean, float(np.abs(mean).max()), 0)


def leak(separation: Separation, weights: np.ndarray, width: int) -> float:
    """The standard error of what foreign signal still adds to the real part of `weights @ mean`.

    The weights are blind to the waves as fitted. But each may have another rate or be no exponential, and a
    broad background may have gone unseen. That counts as far as the residual hints at it. `width` is the
    window's.
    """
    points, slopes, fitted = separation.points[:, None], separation.slopes, separation.rates != 0
    power = np.abs(separation.line[:width]) ** 2
    background = np.exp(-points / max(_BACKGROUND_LIFE * power @ points[:width, 0] / power.sum(), 1))
    misfit = max(1.0, float(np.mean(np.abs(separation.residual[:width] / separation.noise) ** 2)) / 2)

    def effect(doubts: np.ndarray) -> tuple[float, float]:
        amounts, covariance = separation.regress(doubts)
        known, effects = separation.waves.shape[1], weights @ doubts
        variance = misfit * (effects @ covariance[known:, known:] @ effects.conj()).real
        return (effects @ amounts[known:]).real, variance

    _, of_rates = effect(slopes[:, fitted])
    hint, of_all = effect(np.column_stack([slopes[:, fitted], slopes[:, ~fitted], background]))
    probability = 1 / (1 + _ODDS_AGAINST * np.exp(-(hint**2) / max(2 * of_all, 1e-300)))
    return float(np.sqrt(of_rates + probability * (max(of_all - of_rates, 0) + hint**2)))


def without(columns: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """What is left of the vectors when the columns have explained all that they can."""
    return vectors - columns @ np.linalg.lstsq(columns, vectors, rcond=1e-10)[0]


def damped_waves(rates: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(points, waves)."""
    return np.exp(-(points[:, None] ** [1, 2]) @ rates.T)


def _next_rates(separation: Separation) -> Iterator[np.ndarray]:
    """The rates with each exponential in turn let free to be Gaussian, and then with one more wave."""
    rates = separation.rates
    for index in np.flatnonzero(rates[:, 1] == 0):
        freed = rates.copy()
        freed[index, 1] = _SLOWEST
        yield freed
    if len(rates) < min(_MOST_WAVES, len(separation.points) // 8):
        yield from (np.vstack([rates, [rate, 0]]) for rate in _new_rates(separation))


def _new_rates(separation: Separation) -> list[complex]:
    """The wave that explains most of the residual by itself, and the one that does with the line's help.

    The latter finds a background, but may also be a poor copy of a longer wave. One Fourier transform tries
    all frequencies.
    """
    points = separation.points
    known = np.linalg.qr(np.column_stack([separation.waves, separation.variation]))[0]
    length = 4 * 2 ** int(points[-1]).bit_length()
    lives = np.geomspace(0.7, 2 * int(points[-1]), _LIVES_TRIED)
    envelopes = np.exp(-points / lives[:, None])
    damped = np.zeros((known.shape[1] + 1, len(lives), length), complex)
    damped[:, :, points] = np.vstack([separation.residual, known.T])[:, None] * envelopes
    explained, *overlaps = np.abs(np.fft.fft(damped)) ** 2
    sizes, rates = np.sum(envelopes**2, axis=1, keepdims=True), []
    for taken in (sum(overlaps[:-1]), sum(overlaps)):
        life, frequency = divmod(int((explained / np.maximum(sizes - taken, 1e-6 * sizes)).argmax()), length)
        rates.append(complex(1 / lives[life], -2 * np.pi * np.fft.fftfreq(length)[frequency]))
    return rates


def _energy(vector: np.ndarray) -> float:
    return float(np.vdot(vector, vector).real)
