# The experiment: what results/pulse_programs/ is made from. See docs/pulse-programs.md.
spectrometer:
  # The proton frequency.
  frequency_mhz: 400.281
  # The length of a 90° pulse, and the short gap Δ. The long gap is 2Δ + pulse, and a cycle 12 (Δ + pulse).
  pulse_us: 1.5
  gap_us: 3.5
  # The eight pulses of a cycle: + is X and - is X̄.
  pattern: "++----++"
  # The wait between the last cycle and the read pulse, in which transverse magnetisation dies.
  z_filter_us: 500
  # The wait before every scan: five times T1.
  recovery_s: 5
  # Scans summed in each FID: a multiple of 4, the steps of the phase cycle.
  scans: 4
  # The wait after the read pulse, the time between complex points, and their number.
  dead_time_us: 6
  dwell_us: 2
  points: 256
  opencore:
    # The transmitter, 1 to 3.
    channel: 3
    # In percent of full scale. Deliberately low: calibrate, then raise it.
    amplitude_percent: 10
    # The synthesiser is set this far below frequency_mhz. Opencore's examples use -180 on channels 1 and 2.
    intermediate_mhz: 180
  bruker:
    # 1 is f1, and so on. The observed channel is nearly always f1.
    channel: 1
    # Deliberately low: calibrate, then raise it.
    power_w: 1
  # What your probe and amplifier stand. A campaign that asks for more is refused.
  limits:
    # The share of a whole scan during which RF is on.
    duty_cycle: 0.01
    # The longest train of pulses, from the first cycle to the last.
    train_ms: 10
    # The least time between two pulses in which the phase settles.
    shortest_gap_us: 1.0
  campaign:
    # For each number of cycles N, the points on 180° of x − x′.
    grids_1d:
      - {cycles: 1, points: 64}
      - {cycles: 2, points: 64}
      - {cycles: 3, points: 64}
      - {cycles: 4, points: 64}
      - {cycles: 5, points: 64}
      - {cycles: 6, points: 64}
    # The points on 180° of x₁ − x₂ and of x₁′ − x₂′ (inner), and of x₂ − x₂′ (outer), which sees 2N cycles.
    grids_2d:
      - {cycles: 1, inner_points: 8, outer_points: 16}
      - {cycles: 2, inner_points: 12, outer_points: 24}
      - {cycles: 3, inner_points: 16, outer_points: 32}
    # Of the 2-D rows that symmetry makes redundant, the share that is kept as a check.
    mirrored_fraction: 0.1
    # The mean number of rows between two echoes, which track drift.
    echo_every: 20
    # The most that one part may take: hours of recovery delay, and rows, the length of the consoles' phase lists.
    part_hours: 4
    part_rows: 720
    # Fixes the order of the rows.
    seed: 0
