simulation:
  spins: 8
  taus_1d: [0.2, 0.4]
  taus_2d: [0.3]
  step: 0.05
