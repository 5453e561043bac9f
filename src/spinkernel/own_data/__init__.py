"""Learning from any table of numbers, with the spin kernel beside tuned classical models."""
