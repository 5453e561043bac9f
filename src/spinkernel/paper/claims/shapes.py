"""The rules for the claims on the kernels themselves: their width, and their coherence orders."""

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP, PERIOD_DEG
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper.claims.verdicts import (
    NOT_REPRODUCED,
    PARTLY,
    REPRODUCED,
    Evidence,
    EvidenceCell,
    EvidenceTable,
    Judgement,
    without_evidence,
)
from spinkernel.paper.kernel_entries import SIGNIFICANT_ERRORS, usable
from spinkernel.report.typesetting import number

# The paper reports this coherence order after this many cycles.
ORDER, CYCLES = 10, 6

SHARPENING_RULE = (
    "The width is the area under k over one period of 180°, which exists even where k never falls to half. "
    "Reproduced if it falls at every step in time; partly if it only ends below where it began."
)
ORDER_RULE = (
    f"Reproduced if the intensity of order {ORDER} at N = {CYCLES}, as fitted and before any repair, "
    f"is above {SIGNIFICANT_ERRORS} standard errors: its own, or those of a typical order if they are larger."
)


def width_deg(kernel: FourierKernel) -> float:
    """Return the area under a kernel of one component over one period, 180° · I₀ / Σ I_m, in degrees."""
    return PERIOD_DEG * kernel.coefficients[len(kernel.coefficients) // 2] / kernel.coefficients.sum()


def judge_sharpening(evidence: Evidence) -> Judgement:
    """Judge whether the kernel narrows with the evolution time, by `SHARPENING_RULE`."""
    entries, symbol = usable(evidence.entries), evidence.source.time_symbol
    if len(entries) < 2:
        return without_evidence(
            evidence.source, f"complete kernels of one component at two values of {symbol}"
        )
    widths = np.array([width_deg(entry.kernel) for entry in entries])
    # Rounding keeps equal widths equal.
    steps = np.diff(widths.round(6))
    verdict = REPRODUCED if (steps < 0).all() else PARTLY if steps.sum() < 0 else NOT_REPRODUCED
    first, last = (f"{widths[end]:.1f}° at {symbol} = {number(entries[end].time, 6)}" for end in (0, -1))
    manner = {REPRODUCED: "falls at every step,", PARTLY: "falls, though not at every step,"}.get(
        verdict, "goes"
    )
    rows = [
        [EvidenceCell(number(entry.time, 6)), EvidenceCell(f"{width:.1f}°", against=bool(step >= 0))]
        for entry, width, step in zip(entries, widths, [-1, *steps], strict=True)
    ]
    table = EvidenceTable("The width is the area under k over one period.", [symbol, "Width"], rows)
    return Judgement(verdict, f"The kernel's width {manner} from {first} to {last}.", table)


def judge_order(evidence: Evidence) -> Judgement:
    """Judge whether coherence order 10 is present at N = 6, by `ORDER_RULE`."""
    entry = next((entry for entry in usable(evidence.entries) if entry.time == CYCLES), None)
    if entry is None:
        return without_evidence(evidence.source, f"a complete kernel of one component at N = {CYCLES}")
    spectrum = {line.order: line for line in entry.spectrum}
    if ORDER not in spectrum:
        return Judgement(NOT_REPRODUCED, f"The rows show no order above {max(spectrum)}.")
    intensity, is_significant = spectrum[ORDER].intensity, spectrum[ORDER].is_significant
    rows = [
        [
            EvidenceCell(str(order)),
            EvidenceCell(number(line.intensity, 3), against=order == ORDER and not is_significant),
            EvidenceCell(number(line.error, 1)),
        ]
        for order, line in spectrum.items()
        if abs(order - ORDER) <= ORDER_STEP
    ]
    return Judgement(
        REPRODUCED if is_significant else NOT_REPRODUCED,
        f"Order {ORDER} has the intensity {number(intensity, 3)}, which is "
        f"{'' if is_significant else 'not '}above {SIGNIFICANT_ERRORS} standard errors.",
        EvidenceTable("As fitted, before any repair.", ["Order", "Intensity", "Standard error"], rows),
    )
