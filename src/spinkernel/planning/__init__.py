"""Which files and jobs a config and its data call for: a plan for each stage, made before any job starts.

Every run pays for these imports, so no plan imports Numba, SciPy, pandas, scikit-learn or matplotlib.
"""
