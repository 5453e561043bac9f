"""Learning from a user's table, with the spin kernel beside tuned classical models."""
