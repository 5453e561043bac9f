studies:
  taus: [0.1, 0.5]
  hamiltonians: {anisotropies: [[-1, 0.5, 0.5]], spins: 4}
  synthetic_data: {datasets: [sinc, moons, friedman3], spins: 4, rows: 30}
  real_data: {datasets: [iris], spins: 4, splits: 2}
  pulse_response:
    trains: [{cycles: 1, blocks: 3}]
    samples: 16
    training_rows: [10, 20]
    test_rows: 20
    splits: 2
    spins: 4
    taus: [0.5, 1.0]
    top_states: 100
    cluster: {spins: 5}
  swap_test: {tau: 0.1}
  robustness: {seeds: [1], spins: [6]}
