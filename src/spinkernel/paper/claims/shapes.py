"""Rules for the claims on the kernels themselves."""

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP, PERIOD_DEG
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper.claims.judged import EvidenceCell, EvidenceTable
from spinkernel.paper.claims.verdicts import (
    NOT_REPRODUCED,
    PARTLY,
    REPRODUCED,
    Evidence,
    Finding,
    lacking,
)
from spinkernel.paper.slots import CLEAR_ERRORS, usable
from spinkernel.report.typesetting import number

ORDER, CYCLES = 10, 6

SHARPENING_RULE = (
    "The width is the area under k over one period of 180°, which exists even where k never falls to half. "
    "Reproduced if it falls at every step in time; partly if it only ends below where it began."
)
ORDER_RULE = (
    f"Reproduced if the intensity of order {ORDER} at N = {CYCLES}, as fitted and before any repair, "
    f"is above {CLEAR_ERRORS} standard errors: its own, or those of a typical order if they are larger."
)


def width_deg(kernel: FourierKernel) -> float:
    return PERIOD_DEG * kernel.coefficients[len(kernel.coefficients) // 2] / kernel.coefficients.sum()


def judge_sharpening(evidence: Evidence) -> Finding:
    slots, symbol = usable(evidence.slots), evidence.source.time_symbol
    if len(slots) < 2:
        return lacking(evidence.source, f"complete kernels of one component at two values of {symbol}")
    widths = np.array([width_deg(slot.kernel) for slot in slots])
    # Rounding keeps equal widths equal.
    steps = np.diff(widths.round(6))
    verdict = REPRODUCED if (steps < 0).all() else PARTLY if steps.sum() < 0 else NOT_REPRODUCED
    first, last = (f"{widths[end]:.1f}° at {symbol} = {number(slots[end].time, 6)}" for end in (0, -1))
    manner = {REPRODUCED: "falls at every step,", PARTLY: "falls, though not at every step,"}.get(
        verdict, "goes"
    )
    rows = [
        [EvidenceCell(number(slot.time, 6)), EvidenceCell(f"{width:.1f}°", against=bool(step >= 0))]
        for slot, width, step in zip(slots, widths, [-1, *steps], strict=True)
    ]
    table = EvidenceTable("The width is the area under k over one period.", [symbol, "Width"], rows)
    return Finding(verdict, f"The kernel's width {manner} from {first} to {last}.", table)


def judge_order(evidence: Evidence) -> Finding:
    slot = next((slot for slot in usable(evidence.slots) if slot.time == CYCLES), None)
    if slot is None:
        return lacking(evidence.source, f"a complete kernel of one component at N = {CYCLES}")
    spectrum = {line.order: line for line in slot.spectrum}
    if ORDER not in spectrum:
        return Finding(NOT_REPRODUCED, f"The rows show no order above {max(spectrum)}.")
    intensity, is_clear = spectrum[ORDER].intensity, spectrum[ORDER].is_clear
    rows = [
        [
            EvidenceCell(str(order)),
            EvidenceCell(number(line.intensity, 3), against=order == ORDER and not is_clear),
            EvidenceCell(number(line.error, 1)),
        ]
        for order, line in spectrum.items()
        if abs(order - ORDER) <= ORDER_STEP
    ]
    return Finding(
        REPRODUCED if is_clear else NOT_REPRODUCED,
        f"Order {ORDER} has the intensity {number(intensity, 3)}, which is {'' if is_clear else 'not '}above "
        f"{CLEAR_ERRORS} standard errors.",
        EvidenceTable("As fitted, before any repair.", ["Order", "Intensity", "Standard error"], rows),
    )
