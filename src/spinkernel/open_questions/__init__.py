"""Four studies of the questions that the paper leaves open. Each has its trials and its finding."""
