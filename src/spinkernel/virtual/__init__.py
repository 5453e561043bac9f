"""A stand-in for the spectrometer and its adamantane sample."""
