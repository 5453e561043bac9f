properties:
  spectrometer:
    type: object
    additionalProperties: false
    properties:
      frequency_mhz: &positive {type: number, exclusiveMinimum: 0}
      pulse_us: *positive
      gap_us: *positive
      pattern: {type: string, pattern: "^[+-]{8}$", maxLength: 8}
      z_filter_us: {type: number, minimum: 20, maximum: 1000000}
      recovery_s: {type: number, minimum: 0.001, maximum: 6000}
      scans: {type: integer, minimum: 4, multipleOf: 4}
      dead_time_us: {type: number, exclusiveMinimum: 0, maximum: 1000}
      dwell_us: {type: number, exclusiveMinimum: 0, maximum: 1000}
      points: {type: integer, minimum: 16, maximum: 65536}
      opencore:
        type: object
        additionalProperties: false
        properties:
          channel: {type: integer, minimum: 1, maximum: 3}
          amplitude_percent: {type: number, exclusiveMinimum: 0, maximum: 100}
          intermediate_mhz: {type: number}
      bruker:
        type: object
        additionalProperties: false
        properties:
          channel: {type: integer, minimum: 1, maximum: 8}
          power_w: *positive
      limits:
        type: object
        additionalProperties: false
        properties:
          duty_cycle: {type: number, exclusiveMinimum: 0, maximum: 1}
          train_ms: *positive
          shortest_gap_us: *positive
      campaign:
        type: object
        additionalProperties: false
        properties:
          grids_1d:
            type: array
            minItems: 1
            items:
              type: object
              additionalProperties: false
              properties:
                cycles: &cycles {type: integer, minimum: 1, maximum: 100}
                # Half a turn has 512 playable phases.
                points: &points {type: integer, minimum: 4, maximum: 512}
          grids_2d:
            type: array
            minItems: 1
            items:
              type: object
              additionalProperties: false
              properties:
                cycles: *cycles
                inner_points: *points
                outer_points: *points
          mirrored_fraction: {type: number, minimum: 0, maximum: 1}
          echo_every: {type: integer, minimum: 2}
          part_hours: *positive
          part_rows: {type: integer, minimum: 16, maximum: 8192}
          seed: {type: integer, minimum: 0}
