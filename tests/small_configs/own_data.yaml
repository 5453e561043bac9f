own_data:
  spins: 6
  taus: [0.3, 2.56]
tuning:
  ridge_lambdas: [1.0e-4, 0.01, 1]
  svm_penalties: [1, 100]
  folds: 3
