"""From acquisitions, measured or virtual, to kernels and quality pages."""

EXPERIMENT_SOURCE = "virtual"


def experimental_kernels(components):
    """The kernel file of each N that has data. A kernel may be incomplete."""
    return {}


def quality_pages():
    """The report's sections on the data: the state of all kernels, then each acquisition."""
    return []
