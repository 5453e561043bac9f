"""The adamantane phase sweeps that another laboratory published, at the paper's six evolution times."""

from pathlib import Path

SWEEPS_FOLDER = Path(__file__).with_name("published_sweeps")
"""An acquisition without FIDs, laid out like a folder of `raw_data/`. Its README.md gives the credit."""
SWEEPS_TABLE = SWEEPS_FOLDER / "schedule.csv"
SWEEP_CYCLES = (1, 2, 3, 4, 5, 6)
"""The paper's N of each sweep."""
CREDIT = "Li, Zhou, Wu et al., arXiv:2406.07625"
PHASES = 16
"""How many distinct phases a sweep has within the kernel's period of 180°. Each was measured twice."""
DIFFERENCES = (
    f"they come from another laboratory ({CREDIT})",
    "their Hamiltonian is a tenth of Eq. 14, and acts ten times as long",
    "each sweep is divided by its echo, so the echo's decay is not in it",
    "there is no kernel of two components",
)
"""How this measurement differs from the paper's experiment."""
