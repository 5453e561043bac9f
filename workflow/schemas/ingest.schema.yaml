properties:
  ingest:
    type: object
    additionalProperties: false
    properties:
      include: &patterns
        type: array
        items: {type: string, minLength: 1}
      exclude: *patterns
      dead_time_us: {type: number, minimum: 0}
      window_us: {type: number, exclusiveMinimum: 0}
      repair: {type: boolean}
      error_limit: &limit {type: number, exclusiveMinimum: 0}
      top_weight_limit: *limit
      residual_limit: *limit
      disagreement_limit: *limit
