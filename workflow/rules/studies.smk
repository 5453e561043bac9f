"""Four studies of the questions that the paper leaves open."""


def study_sections():
    return []
