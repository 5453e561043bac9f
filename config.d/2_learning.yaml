# The paper's four tasks. Figures and tables show the first draw; verdicts on trends rest on all the draws.
datasets:
  seed: 0
  # Draws use the seeds that follow `seed`. With fewer than 20, no trend gets a verdict.
  draws: 20
  # sin(2πx / period) and its sinc, with x uniform within the half range.
  regression:
    period_deg: 50
    half_range_deg: 45
    training_points: 40
    # The paper chooses λ, and reports the error, on the training points and these.
    further_evaluation_points: 24
    held_out_points: 200
  # scikit-learn's circles and moons, scaled into the half range. The paper gives none of these settings.
  classification:
    half_range_deg: 45
    training_points: 100
    held_out_points: 100
    noise: 0.1
    # The inner circle's radius over the outer one's.
    circle_factor: 0.5

# Kernel ridge regression. Write powers of ten with a point and a sign, as YAML requires: 1.0e-6.
ridge:
  # λ is the best of a logarithmic grid from the floor to the ceiling.
  floor: 1.0e-6
  ceiling: 1.0
  steps_per_decade: 4
  # The paper gives no floor, so trends are judged at these too.
  other_floors: [1.0e-3, 1.0e-12]

# The support vector machine.
svm:
  # The penalty C that stands for the paper's "hard margin".
  penalty: 1.0e+6
  # The paper's losses cannot come from a hard margin, so all is judged at these values of C too.
  other_penalties: [1.0, 100.0, 1.0e+4]
  # A fit stops after this many iterations, and is then flagged as capped.
  max_iterations: 100000
  # The first draw may take more, so that Fig. 4 and the tables show converged fits.
  max_iterations_first_draw: 10000000
