datasets:
  draws: 2
  regression: {held_out_points: 40}
  classification: {training_points: 30, held_out_points: 20}
svm:
  other_penalties: [1.0]
  max_iterations: 5000
  max_iterations_first_draw: 50000
