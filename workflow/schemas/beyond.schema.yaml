properties:
  own_data:
    type: object
    additionalProperties: false
    properties:
      file: &text_or_null {type: [string, "null"], minLength: 1}
      target: *text_or_null
      task: {enum: [regression, classification, null]}
      features:
        type: [array, "null"]
        minItems: 1
        items: {type: string}
      ignore:
        type: array
        items: {type: string}
      predict: *text_or_null
      test_fraction: &test_fraction {type: number, exclusiveMinimum: 0, maximum: 0.5}
      seed: &seed {type: integer, minimum: 0, maximum: 4294967295}
      ranges:
        type: object
        propertyNames: {type: string}
        additionalProperties:
          type: array
          minItems: 2
          maxItems: 2
          items: {type: number}
      span_deg: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 180}
      taus: &grid
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: number, exclusiveMinimum: 0}
      spins: &spins {type: integer, minimum: 2, maximum: 40}
      step: {type: [number, "null"], exclusiveMinimum: 0}
      state: {enum: [pure, thermal]}
  tuning:
    type: object
    additionalProperties: false
    properties:
      ridge_lambdas:
        <<: *grid
        # Below this, leave-one-out errors drown in rounding.
        items: {type: number, minimum: 1.0e-9}
      svm_penalties: *grid
      folds: {type: integer, minimum: 2}
      seed: *seed
  studies:
    type: object
    additionalProperties: false
    properties:
      taus:
        <<: *grid
        minItems: 2
      real_data:
        type: object
        additionalProperties: false
        properties:
          datasets:
            type: array
            uniqueItems: true
            items: {enum: [iris, wine, diabetes, breast_cancer]}
          spins: *spins
          splits: {type: integer, minimum: 2}
          test_fraction: *test_fraction
      swap_test:
        type: object
        additionalProperties: false
        properties:
          tau: {type: number, exclusiveMinimum: 0}
          noise: {type: number, exclusiveMinimum: 0}
      robustness:
        type: object
        additionalProperties: false
        properties:
          seeds:
            <<: *grid
            items: *seed
          spins:
            <<: *grid
            items: *spins
