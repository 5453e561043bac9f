"""The user's own data, from a CSV file to held-out scores and predictions."""


def own_data_sections():
    return []
