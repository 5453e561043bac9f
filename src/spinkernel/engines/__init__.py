"""Engines evolve state vectors under H(0). The kernels built from those vectors are in `simulation`.

`sectors` describes how a vector is stored, and `propagator` is the interface to both engines: `native`, the
default, and `qulacs`, the paper's simulator.
"""
