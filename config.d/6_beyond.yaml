# Your own data: name a file, its target and the task, and the report gains a section. See docs/own-data.md.
own_data:
  # A CSV file with a header row. Paths start from this folder.
  file: null
  # The column to predict.
  target: null
  # regression, or classification with two or more classes.
  task: null
  # The columns to learn from, in this order. null takes every named column but the target.
  features: null
  # Columns to leave out, such as names or serial numbers.
  ignore: []
  # A second CSV file with the same features, to predict for.
  predict: null
  # The share of rows set aside for the test, and the seed that picks them.
  test_fraction: 0.25
  seed: 0
  # Each feature's range is scaled onto this span of angles. Their period is 180°.
  span_deg: 90
  # Ranges come from the training rows, but for those given here, as in {temperature: [270, 330]}.
  ranges: {}
  # Cross-validation picks one of these.
  taus: [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56]
  # As in `simulation`, whose couplings are used. Couplings from a file keep simulation.spins.
  spins: 12
  step: null
  state: pure

# The cross-validation of own data and of the studies. Every kernel is scaled to unit variance first.
tuning:
  # Regression: the values of λ, judged by leaving out one row at a time.
  ridge_lambdas: [1.0e-6, 1.0e-5, 1.0e-4, 0.001, 0.01, 0.1, 1, 10, 100, 1000]
  # Classification: the values of C, judged on stratified folds that the seed draws.
  svm_penalties: [0.01, 0.1, 1, 10, 100, 1000]
  folds: 5
  seed: 0

# The target `studies`. The paper's tasks follow `simulation`, `datasets`, `ridge` and `svm`.
studies:
  # The times that the comparison with a Gaussian chooses from, and that the search for the best τ sweeps.
  taus: [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56]
  real_data:
    # Any of iris, wine, diabetes and breast_cancer, which scikit-learn ships.
    datasets: [iris, wine, diabetes]
    # Couplings from a file keep simulation.spins.
    spins: 12
    splits: 20
    test_fraction: 0.25
  swap_test:
    tau: 0.03
    # The standard deviation of the noise on each kernel value, as a share of the mean of 1 − k.
    noise: 0.03
  robustness:
    # Each draw of the couplings is simulated at each size in 1-D, and at simulation.spins in 2-D.
    seeds: [1, 2, 3, 4, 5]
    spins: [15, 20, 25]
