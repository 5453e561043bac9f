studies:
  taus: [0.1, 0.5]
  real_data: {datasets: [iris], spins: 4, splits: 2}
  swap_test: {tau: 0.1}
  robustness: {seeds: [1], spins: [6]}
