properties:
  datasets:
    type: object
    additionalProperties: false
    properties:
      seed: {type: integer, minimum: 0, maximum: 1000000000}
      draws: {type: integer, minimum: 1, maximum: 1000}
      regression:
        type: object
        additionalProperties: false
        properties:
          period_deg: &positive {type: number, exclusiveMinimum: 0}
          # Every kernel repeats after 180°.
          half_range_deg: &half_range {type: number, exclusiveMinimum: 0, maximum: 90}
          training_points: &points {type: integer, minimum: 4, maximum: 2000}
          further_evaluation_points: {type: integer, minimum: 0, maximum: 2000}
          held_out_points: *points
      classification:
        type: object
        additionalProperties: false
        properties:
          half_range_deg: *half_range
          training_points: *points
          held_out_points: *points
          noise: {type: number, minimum: 0}
          circle_factor: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  ridge:
    type: object
    additionalProperties: false
    properties:
      # Below this, rounding in the Gram matrix is larger than λ.
      floor: &strength {type: number, minimum: 1.0e-14}
      ceiling: *strength
      steps_per_decade: {type: integer, minimum: 1, maximum: 100}
      other_floors: {type: array, uniqueItems: true, items: *strength}
  svm:
    type: object
    additionalProperties: false
    properties:
      penalty: &penalty {type: number, exclusiveMinimum: 0, maximum: 1.0e+12}
      other_penalties: {type: array, uniqueItems: true, items: *penalty}
      max_iterations: &iterations {type: integer, minimum: 1, maximum: 1000000000}
      max_iterations_first_draw: *iterations
