"""Rules for the claims on the kernels themselves."""

import numpy as np

from spinkernel.hamiltonian import PERIOD_DEG, orders
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper.claims.verdicts import (
    NOT_REPRODUCED,
    PARTLY,
    REPRODUCED,
    Evidence,
    Finding,
    lacking,
)
from spinkernel.paper.slots import usable
from spinkernel.report.typesetting import listed

ORDER, CYCLES, STANDARD_ERRORS = 10, 6, 3

SHARPENING_RULE = (
    "The width is the area under k over one period of 180°, which exists even where k never falls to half. "
    "Reproduced if it falls at every step in time; partly if it only ends below where it began."
)
ORDER_RULE = (
    f"Reproduced if the intensity of order {ORDER} at N = {CYCLES}, as fitted and before any repair, "
    f"is above {STANDARD_ERRORS} standard errors."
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
    times = listed([slot.time for slot in slots])
    return Finding(verdict, f"The width is {listed(widths.round(1))} degrees at {symbol} = {times}.")


def judge_order(evidence: Evidence) -> Finding:
    slot = next((slot for slot in usable(evidence.slots) if slot.time == CYCLES), None)
    if slot is None:
        return lacking(evidence.source, f"a complete kernel of one component at N = {CYCLES}")
    order, error = orders(len(slot.fitted)), slot.kernel.settings["intensity_error"]
    if order[-1] < ORDER:
        return Finding(NOT_REPRODUCED, f"The rows show no order above {order[-1]}.")
    intensity = slot.fitted[order == ORDER].item()
    return Finding(
        REPRODUCED if intensity > STANDARD_ERRORS * error else NOT_REPRODUCED,
        f"Order {ORDER} has the intensity {intensity:.3g} ± {error:.1g}.",
    )
