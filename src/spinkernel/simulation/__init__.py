"""Kernels computed from spin dynamics, on top of the engines' propagator V = exp(−iH(0)τ).

With R(x) = exp(−i x Iz), a component x evolves the spins by R(x) V R(−x), and U(x) is the product over a
sample's components. Neighbouring rotations combine, so U is V and a rotation by a difference of angles, in
turn. `pure` and `thermal` build the two kernels from that: as a Fourier series for one or two components, and
from a feature vector for each sample for more. `spin_kernel` is what users call, and `jobs` is what the
workflow calls.
"""
