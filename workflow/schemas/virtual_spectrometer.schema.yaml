properties:
  virtual_spectrometer:
    type: object
    additionalProperties: false
    properties:
      vendor: {enum: [opencore, bruker]}
      model:
        type: object
        additionalProperties: false
        properties:
          cells: {type: integer, minimum: 2, maximum: 6}
          samples_1d: &samples {type: integer, minimum: 10, maximum: 1000000}
          samples_2d: *samples
          step_us: {type: number, minimum: 1, maximum: 60}
          seed: {type: integer, minimum: 0}
      signal:
        type: object
        additionalProperties: false
        properties:
          line_width_khz: {type: number, exclusiveMinimum: 0}
          offset_hz: {type: number}
          echo_half_life_us: {type: number, exclusiveMinimum: 0}
          receiver_phase_deg: {type: number}
          gain_drift: {type: number, minimum: 0, maximum: 1}
          phase_drift_deg: {type: number, minimum: 0, maximum: 180}
          noise: {type: number, minimum: 0}
          filter_delay_points: {type: number, minimum: 0}
      seed: {type: integer, minimum: 0}
