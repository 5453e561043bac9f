"""What Kusumoto et al. (arXiv:1911.12021) print."""

from spinkernel.hamiltonian import DOUBLE_QUANTUM
from spinkernel.kernels.identity import Source

# Table 1, by N, and Table 2, by τ.
EXPERIMENTAL_LOSSES = {"circles": {1: 0.043, 2: 0.27, 3: 0.15}, "moons": {1: 1.7e19, 2: 1.0, 3: 0.23}}
SIMULATED_LOSSES = {
    "circles": {0.03: 0.85, 0.06: 0.17, 0.09: 0.22},
    "moons": {0.03: 0.40, 0.06: 0.19, 0.09: 0.27},
}

EXPERIMENTAL_TIMES = {"regression": [1, 2, 3, 4, 5, 6], "classification": [1, 2, 3]}
SIMULATED_TIMES = {"regression": [0.02, 0.04, 0.06, 0.08, 0.1, 0.12], "classification": [0.03, 0.06, 0.09]}

SAMPLE = "adamantane"

# By their keys in the config.
SIMULATION_SETTINGS = {
    "simulation.spins": 20,
    "simulation.step": 0.001,
    "simulation.state": "pure",
    "simulation.couplings.kind": "random",
    "simulation.couplings.scale": 1,
    "simulation.anisotropy": tuple(DOUBLE_QUANTUM),
}
EXPERIMENT_SETTINGS = {
    "spectrometer.pulse_us": 1.5,
    "spectrometer.gap_us": 3.5,
    "spectrometer.dipolar_share": 0,
}
REGRESSION_SETTINGS = {
    "datasets.regression.period_deg": 50,
    "datasets.regression.half_range_deg": 45,
    "datasets.regression.training_points": 40,
    "datasets.regression.further_evaluation_points": 24,
}
# The same experiment, in the terms of a schedule.
SEQUENCE = {"cycle_us": 60, "pulse_us": 1.5, "dipolar_share": 0}
# Of the pattern, the paper's text gives only the length.
PATTERN_KEY, PULSES_PER_CYCLE = "spectrometer.pattern", 8
STATED_KEYS = [*SIMULATION_SETTINGS, *EXPERIMENT_SETTINGS, *REGRESSION_SETTINGS, PATTERN_KEY]


def reported_losses(source: Source) -> dict:
    return SIMULATED_LOSSES if source is Source.SIMULATED else EXPERIMENTAL_LOSSES


def loss_table_name(source: Source) -> str:
    return "Table 1" if source.is_experimental else "Table 2"


def reported_times(source: Source, kind: str) -> list:
    return (SIMULATED_TIMES if source is Source.SIMULATED else EXPERIMENTAL_TIMES)[kind]
