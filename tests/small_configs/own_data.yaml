own_data:
  spins: 4
  taus: [0.3, 1.0]
tuning:
  ridge_lambdas: [1.0e-4, 0.01, 1]
  svm_penalties: [1, 100]
  folds: 3
