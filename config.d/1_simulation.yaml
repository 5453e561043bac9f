# The paper's numerical simulation.
simulation:
  spins: 20
  # The times τ, for inputs of one component (regression) and of two (classification).
  taus_1d: [0.02, 0.04, 0.06, 0.08, 0.10, 0.12]
  taus_2d: [0.03, 0.06, 0.09]
  # The Trotter step of Eq. 15, or null for exact evolution.
  step: 0.001
  # pure: the paper's simulated kernel. thermal: Eq. 11, which NMR measures.
  state: pure
  # Fixes the estimate of the thermal kernel above 10 spins.
  seed: 0
  # native, or qulacs: the paper's simulator, which needs a step and is far slower.
  engine: native
  couplings:
    # random: uniform on [-1, 1], drawn from the seed.
    # dipolar: (1 - 3 cos²θ) / 2r³, from a CSV file with the columns x, y and z; the field is along z.
    # matrix: a CSV file that holds the symmetric matrix d of Eq. 14.
    kind: random
    seed: 0
    file: null
    # Multiplies every coupling. 0.5 gives the kernels of τ = 0.01 to 0.06, which the paper's text names.
    scale: 1.0
  # Every run compares the two engines over these Trotter steps, on at most this many spins.
  engine_check:
    step: 0.001
    steps: 3
    spins: 20
