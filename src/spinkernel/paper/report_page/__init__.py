"""The report: what was run, the verdicts on the paper's claims, and every section of results."""
