"""Simulated kernels, one job per τ."""

SIMULATION = config["simulation"]


def simulated_kernels(components):
    """The kernel file of each configured τ."""
    taus = sorted(float(tau) for tau in SIMULATION[f"taus_{components}d"])
    return {tau: f"results/kernels/simulated/D{components}_tau{tau}.npz" for tau in taus}
