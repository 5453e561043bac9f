"""The numbers that Kusumoto et al. (arXiv:1911.12021) print. `departures.py` has their settings."""

from spinkernel.kernels.identity import Source

TASKS = {"regression": ("sin", "sinc"), "classification": ("circles", "moons")}
"""The tasks that the paper's claims are about, by their kind."""

# The hinge losses of Table 1, by N, and of Table 2, by τ.
EXPERIMENTAL_LOSSES = {"circles": {1: 0.043, 2: 0.27, 3: 0.15}, "moons": {1: 1.7e19, 2: 1.0, 3: 0.23}}
SIMULATED_LOSSES = {
    "circles": {0.03: 0.85, 0.06: 0.17, 0.09: 0.22},
    "moons": {0.03: 0.40, 0.06: 0.19, 0.09: 0.27},
}

EXPERIMENTAL_TIMES = {"regression": [1, 2, 3, 4, 5, 6], "classification": [1, 2, 3]}
SIMULATED_TIMES = {"regression": [0.02, 0.04, 0.06, 0.08, 0.1, 0.12], "classification": [0.03, 0.06, 0.09]}


def reported_losses(source: Source) -> dict:
    """Return the paper's hinge losses that kernels of this source are compared with, as `[task][time]`."""
    return SIMULATED_LOSSES if source is Source.SIMULATED else EXPERIMENTAL_LOSSES


def loss_table_name(source: Source) -> str:
    """Return the name of the paper's table that holds the `reported_losses`."""
    return "Table 1" if source.is_experimental else "Table 2"


def reported_times(source: Source, kind: str) -> list:
    """Return the paper's values of τ or N for this kind of task."""
    return (SIMULATED_TIMES if source is Source.SIMULATED else EXPERIMENTAL_TIMES)[kind]
