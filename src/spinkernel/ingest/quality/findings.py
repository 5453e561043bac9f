"""What a fit found in each run, in words for the person at the console."""

from dataclasses import dataclass

import numpy as np

from spinkernel.ingest.fitting.artefacts import RunFaults
from spinkernel.ingest.fitting.estimate import Estimate
from spinkernel.ingest.fitting.model import FittedRun
from spinkernel.ingest.fitting.runs import Run, rms
from spinkernel.ingest.projection.acquisition import Acquisition
from spinkernel.ingest.projection.background import Decay

# Less than these is in every run, and not worth a sentence.
_DRIFT, _PHASE_DRIFT_DEG, _SHIFT_DEG, _CHANGE_OF_K = 0.02, 10, 0.1, 0.001
_SURE = 3
_MOST_NAMED = 12
SKIPPED, SPIKE = "skipped in schedule.csv", "a spike in the FID"


@dataclass(frozen=True)
class DroppedRow:
    row: int
    """The FID's number, from 0."""
    reason: str


def dropped_rows(run: Run, estimate: Estimate | None) -> list[DroppedRow]:
    """Those of the run's N, and the references, that are not used."""
    schedule = run.acquisition.schedule
    own = (schedule.cycles == run.cycles) | schedule.is_reference
    reasons = dict.fromkeys(np.flatnonzero(own & run.acquisition.spiked).tolist(), SPIKE)
    reasons |= dict.fromkeys(np.flatnonzero(own & schedule.skip).tolist(), SKIPPED)
    if estimate and (fitted := estimate.fit.of(run)):
        weak = np.abs(run.values) < np.abs(fitted.faults.fitted)
        for row, is_weak in zip(run.rows[fitted.bad].tolist(), weak[fitted.bad], strict=True):
            reasons[row] = f"far {'weaker' if is_weak else 'stronger'} than the other rows imply"
    return [DroppedRow(row, reason) for row, reason in sorted(reasons.items())]


def findings(run: Run, estimate: Estimate | None) -> list[str]:
    """Whole sentences. `estimate` is of a fit to this run, alone or pooled, if there is one."""
    sentences = _of_the_fids(run.acquisition)
    if estimate and (fitted := estimate.fit.of(run)):
        faults, scatter, noise = fitted.faults, fitted.scatter, rms(run.errors)
        sentences += _of_the_gain(faults) + _of_the_phases(fitted, estimate)
        if scatter > max(noise, _CHANGE_OF_K):
            sentences.append(
                f"The rows scatter by {scatter:.2g} beyond their noise of {noise:.2g}, which the "
                "errors include. Pulse errors, or jitter of the amplifier or the phases, do that."
            )
        if (departure := float(np.abs(faults.departure).max())) > max(_SURE * noise, _CHANGE_OF_K):
            sentences.append(f"Its kernel departs from that of the pool by up to {departure:.2g}.")
    elif estimate and run.has_begun:
        sentences.append("Its signal is lost in the noise, so it is left out of the pool.")
    dropped = dropped_rows(run, estimate)
    for reason in dict.fromkeys(each.reason for each in dropped):
        numbers = [str(each.row + 1) for each in dropped if each.reason == reason]
        more = f" and {len(numbers) - _MOST_NAMED:,} more" if len(numbers) > _MOST_NAMED else ""
        sentences.append(f"Dropped FID {', '.join(numbers[:_MOST_NAMED])}{more}: {reason}.")
    return sentences


def _of_the_fids(acquisition: Acquisition) -> list[str]:
    sentences = [
        f"A foreign signal was taken out: {decay.height:.1%} of the strongest FID's height, at "
        f"{decay.offset_khz:.3g} kHz, with a life of {decay.life_us:,.0f} µs. {_origin(decay)}"
        for decay in acquisition.foreign
    ]
    if acquisition.clipped_rows:
        sentences.append(
            f"{acquisition.clipped_rows:,} FIDs reach the receiver's limit. Their flat start was "
            "skipped, at a cost in noise. Lower the receiver's gain."
        )
    return sentences


def _origin(decay: Decay) -> str:
    """A rigid solid's signal lasts some tens of µs, and lies within some kHz of resonance."""
    if decay.life_us > 100:
        return "Mobile protons, as in moisture or grease, look like this."
    if decay.life_us < 8 or abs(decay.offset_khz) > 20:
        return "The probe's ring-down looks like this; a longer dead time avoids it."
    return "The probe's own background looks like this; a phase cycle that alternates the start cancels it."


def _of_the_gain(faults: RunFaults) -> list[str]:
    sentences = [
        f"The gain stepped by a factor of {faults.gain[place] / faults.gain[place - 1]:.3g} near FID "
        f"{faults.run.rows[place] + 1:,}, which is allowed for. Was the receiver or the tuning touched?"
        for place in faults.steps
    ]
    if faults.drift > _DRIFT:
        sentences.append(f"The gain drifted over {faults.drift:.1%}, which is allowed for.")
    if faults.run.phase_drift_deg > _PHASE_DRIFT_DEG:
        sentences.append(
            f"The receiver's phase moved over {faults.run.phase_drift_deg:.0f}°, which is allowed for."
        )
    return sentences


def _of_the_phases(fitted: FittedRun, estimate: Estimate) -> list[str]:
    sentences, shifts = [], fitted.faults.shifts_deg
    if (np.abs(shifts) > np.maximum(_SURE * fitted.shift_errors_deg, _SHIFT_DEG)).any():
        axes = "x − x′" if len(shifts) == 1 else "x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′"
        sentences.append(
            f"The echo is shifted by {', '.join(f'{shift:.2f}°' for shift in shifts)} in {axes}, and the "
            "kernel is centred on it. Resonance offset, flip error and phase transients together do that."
        )
    stray, by_noise = estimate.stray_weight()
    if stray > max(_SURE * by_noise, _CHANGE_OF_K):
        what = "Odd orders" if len(shifts) == 1 else "Terms by which k(x, x′) differs from k(x′, x)"
        sentences.append(
            f"{what} add {stray:.2g} (root mean square) to the rows, and are kept out of the kernel. "
            "They come from pulse errors, which may also have changed the kernel itself."
        )
    return sentences
