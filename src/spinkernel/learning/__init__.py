"""Learning from any features: scaling, tuning and scores."""
