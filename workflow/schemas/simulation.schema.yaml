properties:
  simulation:
    type: object
    additionalProperties: false
    properties:
      spins: {type: integer, minimum: 2, maximum: 64}
      taus_1d: &taus
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: number, minimum: 0}
      taus_2d: *taus
      step: {type: [number, "null"], exclusiveMinimum: 0}
      state: {enum: [pure, thermal]}
      seed: {type: integer, minimum: 0}
      engine: {enum: [native, qulacs]}
      couplings:
        type: object
        additionalProperties: false
        properties:
          kind: {enum: [random, dipolar, matrix]}
          seed: {type: integer, minimum: 0}
          file: {type: [string, "null"]}
          scale: {type: number}
      engine_check:
        type: object
        additionalProperties: false
        properties:
          step: {type: number, exclusiveMinimum: 0}
          steps: {type: integer, minimum: 1}
          spins: {type: integer, minimum: 2}
