"""Studies of the questions that the paper leaves open. Each has its trials, and a finding drawn from them."""
