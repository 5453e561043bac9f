"""The default engine: Numba, vector instructions, cache tiling and threads.

There are three steppers, each of which takes `angles[i, j]`: half the coupling of spins i and j, times the
length of a step.

- `trotter` applies the gates of Eq. 15. `blocks` generates the code for groups of gates, and `tiling` orders
  those for the cache.
- `chebyshev` evolves exactly under Eq. 14, and `anisotropic` under any other Hamiltonian. Both multiply by H
  through the Walsh–Hadamard transforms of `ising`.

All write their inner loops with `lanes`, and share work through `threads`. They use these terms:

- A *vector*, in `lanes`, `blocks` and `tiling`, is a SIMD register of eight amplitudes, its *lanes*. A whole
  state vector is a *state* or a *row*.
- A *tile* is a part of a state that fits in the cache. A *pass* visits every tile once. The tiles of one pass
  are independent, so threads can share them.
"""
