"""Does the virtual spectrometer's lattice meet a measurement?"""

import numpy as np
from pandas import DataFrame, Series

from spinkernel.open_questions.conclusion import Conclusion

ANISOTROPY = ["xi_x", "xi_y", "xi_z"]


def conclude(trials: DataFrame) -> Conclusion:
    misses = trials.assign(miss=(trials.virtual - trials.measured).abs())
    curves = misses.groupby([*ANISOTROPY, "axis"]).miss.agg(_rms)
    table = curves.unstack().add_prefix("rms_").assign(largest=misses.groupby(ANISOTROPY).miss.max())
    return Conclusion(
        "Does the virtual lattice meet a measurement?",
        f"With nothing fitted, the lattice differs from {len(curves)} measured curves of decaying "
        f"magnetisation by {_rms(misses.miss):.3f} (root mean square), and by {misses.miss.max():.2f} at "
        "worst.",
        table.reset_index(),
        "The difference between the virtual lattice and the measurement, for each Hamiltonian and each axis.",
        "The share of a magnetisation along x, y or z that is left under Σ d (ξx IxIx + ξy IyIy + ξz IzIz). "
        "Points are measured, by Li, Zhou, Wu et al. (arXiv:2406.07625). Lines are the virtual lattice.",
        [
            "The measured values come from github.com/tgzhou98/Quench-Random-Spin (MIT licence, copyright "
            "2023 tgzhou98). The curves, the times and ξx are the authors'. We inferred ξy, ξz and the "
            "scale of d from the symmetries of the curves, and have not confirmed that the sample was "
            "adamantane.",
            "The lines come from the dynamics that make the virtual kernels. They have ideal pulses and no "
            "relaxation, so a magnetisation that the Hamiltonian conserves stays at 1, where the measured "
            "one sinks slowly.",
        ],
        [
            "These curves test the couplings and the classical dynamics. They do not test the high coherence "
            "orders on which a sharp kernel rests, and we had to infer part of their Hamiltonians."
        ],
    )


def _rms(values: Series) -> float:
    return np.sqrt(np.mean(values**2))
