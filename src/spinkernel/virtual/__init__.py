"""A simulated spectrometer, and the classical lattice model of its adamantane sample."""

from spinkernel.virtual.magnetisation import correlations

__all__ = ["correlations"]
