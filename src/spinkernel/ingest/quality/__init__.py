"""Judge a fit, and report it."""
