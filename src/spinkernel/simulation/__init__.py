"""Kernels computed from spin dynamics."""
