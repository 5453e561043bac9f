"""Kernels as Fourier series, whatever their source, and their files."""
