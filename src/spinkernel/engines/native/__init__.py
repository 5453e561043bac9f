"""The default engine: Numba, float64, vector instructions, cache tiles and threads."""
