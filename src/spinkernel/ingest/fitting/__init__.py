"""Fit a kernel to the values, together with the artefacts of each run."""
