"""Kernel methods on tabular features: preprocessing, encoding as angles, tuning, and test scores."""
