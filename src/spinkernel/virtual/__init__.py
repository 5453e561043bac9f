"""A stand-in for the spectrometer and its adamantane sample."""

from spinkernel.virtual.magnetisation import correlations

__all__ = ["correlations"]
