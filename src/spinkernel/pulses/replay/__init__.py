"""Read programs as a console would, and play them on simulated spins. Shares no code with their writer."""
