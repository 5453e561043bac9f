"""Describe the artefacts that a fit found in each run, in sentences for the spectroscopist."""

from dataclasses import dataclass

import numpy as np

from spinkernel.ingest.fitting.artefacts import RunArtefacts
from spinkernel.ingest.fitting.estimate import Estimate
from spinkernel.ingest.fitting.model import FittedRun
from spinkernel.ingest.fitting.runs import Run, rms

# Smaller artefacts than these are in every run, and not worth a sentence.
_DRIFT, _PHASE_DRIFT_DEG, _SHIFT_DEG, _CHANGE_OF_K = 0.02, 10, 0.1, 0.001
# In standard errors.
_SIGNIFICANCE = 3
_MOST_NAMED = 12
SKIPPED, SPIKE = "skipped in schedule.csv", "a spike in the FID"


@dataclass(frozen=True)
class DroppedRow:
    """A row that the fit did not use."""

    row: int
    """The FID's number, from 0."""
    reason: str


def dropped_rows(run: Run, estimate: Estimate | None) -> list[DroppedRow]:
    """List the unused rows of the run's N, and the unused references, each with its reason."""
    schedule = run.acquisition.schedule
    own = (schedule.cycles == run.cycles) | schedule.is_reference
    reasons = dict.fromkeys(np.flatnonzero(own & run.acquisition.spiked).tolist(), SPIKE)
    reasons |= dict.fromkeys(np.flatnonzero(own & schedule.skip).tolist(), SKIPPED)
    if estimate and (fitted := estimate.fit.result_for(run)):
        weak = np.abs(run.values) < np.abs(fitted.artefacts.fitted)
        for row, is_weak in zip(run.rows[fitted.is_outlier].tolist(), weak[fitted.is_outlier], strict=True):
            reasons[row] = f"far {'weaker' if is_weak else 'stronger'} than the other rows imply"
    return [DroppedRow(row, reason) for row, reason in sorted(reasons.items())]


def findings(run: Run, estimate: Estimate | None) -> list[str]:
    """Describe a run's artefacts in sentences. `estimate` is its fit, alone or pooled, if there is one."""
    sentences = list(run.acquisition.findings)
    if estimate and (fitted := estimate.fit.result_for(run)):
        artefacts, scatter, noise = fitted.artefacts, fitted.scatter, rms(run.errors)
        sentences += _of_the_gain(artefacts) + _of_the_phases(fitted, estimate)
        if np.isnan(run.acquisition.errors[run.rows]).any():
            sentences.append(f"No errors are stated, so the noise was estimated from the rows: {noise:.2g}.")
        if scatter > max(noise, _CHANGE_OF_K):
            sentences.append(
                f"The rows scatter by {scatter:.2g} beyond their noise of {noise:.2g}, which the "
                "errors include. Pulse errors, or jitter of the amplifier or the phases, do that."
            )
        if (difference := float(np.abs(artefacts.random_effect).max())) > max(
            _SIGNIFICANCE * noise, _CHANGE_OF_K
        ):
            sentences.append(f"Its kernel differs from that of the pool by up to {difference:.2g}.")
    elif estimate and run.has_begun:
        sentences.append("Its signal is lost in the noise, so it is left out of the pool.")
    dropped = dropped_rows(run, estimate)
    for reason in dict.fromkeys(each.reason for each in dropped):
        numbers = [str(each.row + 1) for each in dropped if each.reason == reason]
        more = f" and {len(numbers) - _MOST_NAMED:,} more" if len(numbers) > _MOST_NAMED else ""
        sentences.append(f"Dropped {_row_word(run)} {', '.join(numbers[:_MOST_NAMED])}{more}: {reason}.")
    return sentences


def _row_word(run: Run) -> str:
    """Return what messages call a row of this run."""
    return "FID" if run.acquisition.has_fids else "row"


def _of_the_gain(artefacts: RunArtefacts) -> list[str]:
    """Describe the steps and drift of the gain, and the drift of the receiver's phase."""
    sentences, gain, run = [], artefacts.gain, artefacts.run
    if ratio := _alternation_of_echoes(artefacts):
        sentences.append(
            f"The echo at 180° has {ratio:.0%} of the height of the one at 0°, which is allowed for. Odd "
            f"orders do that if they hold {abs(1 - ratio) / 2:.0%} of the intensity."
        )
    else:
        sentences += [
            f"The gain stepped by a factor of {gain[row] / gain[row - 1]:.3g} near {_row_word(run)} "
            f"{run.rows[row] + 1:,}, which is allowed for. Was the receiver or the tuning touched?"
            for row in artefacts.gain_steps
        ]
        if artefacts.drift > _DRIFT:
            sentences.append(f"The gain drifted over {artefacts.drift:.1%}, which is allowed for.")
    if artefacts.run.phase_drift_deg > _PHASE_DRIFT_DEG:
        sentences.append(
            f"The receiver's phase moved over {artefacts.run.phase_drift_deg:.0f}°, which is allowed for."
        )
    return sentences


def _alternation_of_echoes(artefacts: RunArtefacts) -> float | None:
    """Return the gain around 180° over that around 0°, if the gain just alternates between the two.

    In a sweep in order, odd orders have the same effect as a gain that falls for the echo at 180° and comes
    back for that at 360°. The fit may describe them so, but no receiver follows the phase like that.
    """
    run, gain, weights = artefacts.run, artefacts.gain, artefacts.signal**2
    is_far = np.cos(np.radians(run.angles_deg[:, 2])) < 0
    if run.components > 1 or run.has_all_orders or np.count_nonzero(np.diff(is_far[weights > 1 / 4])) < 2:
        return None
    near, far = (np.average(gain[side], weights=weights[side]) for side in (~is_far, is_far))
    unexplained = np.sqrt(np.average((gain - np.where(is_far, far, near)) ** 2, weights=weights))
    return (
        float(far / near) if abs(far - near) > max(_DRIFT * near, _SIGNIFICANCE * 2 * unexplained) else None
    )


def _of_the_phases(fitted: FittedRun, estimate: Estimate) -> list[str]:
    """Describe the shift of the echo and the artefact terms, which both come from pulse errors."""
    sentences, shifts = [], fitted.artefacts.fitted_shifts_deg
    if (np.abs(shifts) > np.maximum(_SIGNIFICANCE * fitted.shift_errors_deg, _SHIFT_DEG)).any():
        axes = "x − x′" if len(shifts) == 1 else "x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′"
        sentences.append(
            f"The echo is shifted by {', '.join(f'{shift:.2f}°' for shift in shifts)} in {axes}, and the "
            "kernel is centred on it. Resonance offset, flip error and phase transients together do that."
        )
    size, by_noise = estimate.artefact_size()
    if size > max(_SIGNIFICANCE * by_noise, _CHANGE_OF_K):
        what = "Odd orders" if len(shifts) == 1 else "Terms by which k(x, x′) differs from k(x′, x)"
        sentences.append(
            f"{what} add {size:.2g} (root mean square) to the rows, and are kept out of the kernel. "
            "They come from pulse errors, which may also have changed the kernel itself."
        )
    return sentences
