simulation:
  spins: 8
  taus_1d: [0.2, 0.4]
  taus_2d: [0.3]
  step: 0.05
  max_step_error: 0.02
  state: pure
  seed: 0
  engine: native
  couplings: {kind: random, seed: 0, file: null, scale: 1.0}
  anisotropy: [-1, 1, 0]
  engine_check: {step: 0.001, steps: 1, spins: 20}
datasets:
  seed: 0
  draws: 2
  regression: {period_deg: 50, half_range_deg: 45, training_points: 40, further_evaluation_points: 24,
    held_out_points: 40}
  classification: {half_range_deg: 45, training_points: 30, held_out_points: 20, noise: 0.1,
    circle_factor: 0.5}
ridge:
  floor: 1.0e-06
  ceiling: 1.0
  steps_per_decade: 4
  other_floors: [0.001, 1.0e-12]
svm:
  penalty: 1000000.0
  other_penalties: [1.0]
  max_iterations: 5000
  max_iterations_first_draw: 50000
spectrometer:
  frequency_mhz: 400.281
  pulse_us: 1.5
  gap_us: 3.5
  pattern: ++----++
  dipolar_share: 0
  z_filter_us: 500
  recovery_s: 5
  scans: 2
  dummy_scans: 2
  dead_time_us: 6
  dwell_us: 2
  points: 256
  opencore: {channel: 3, amplitude_percent: 10, intermediate_mhz: 180}
  bruker: {channel: 1, power_w: 1}
  limits: {duty_cycle: 0.01, train_ms: 10, shortest_gap_us: 1.0}
  campaign:
    grids_1d:
    - {cycles: 1, points: 32}
    - {cycles: 2, points: 32}
    scattered_2d:
    - {cycles: 1, points: 200}
    grids_2d: null
    mirrored_fraction: 0.1
    echo_every: 20
    part_hours: 4
    part_rows: 720
    seed: 0
ingest:
  include: ['*']
  exclude: []
  samples: {}
  paper_sample: null
  dead_time_us: 4
  window_us: 60
  repair: true
  error_limit: 0.02
  residual_limit: 0.05
  disagreement_limit: 0.03
virtual_spectrometer:
  vendor: opencore
  model: {cells: 2, samples_1d: 200, samples_2d: 100, step_us: 30, seed: 0}
  signal: {line_width_khz: 4.0, offset_hz: 200, echo_half_life_us: 545, receiver_phase_deg: 37,
    gain_drift: 0.04, phase_drift_deg: 5, noise: 0.004, turn_per_cycle_deg: 0.25,
    mobile_share: 0.01, bad_fid_share: 0.004, filter_delay_points: 67.985}
  seed: 0
own_data:
  predict: null
  span_deg: 90
  taus: [0.3, 2.56]
  spins: 6
  step: null
  state: pure
  file: table.csv
  target: grade
  task: classification
  features: null
  ignore: []
  categories: []
  group: null
  test_fraction: 0.25
  seed: 0
  ranges: {}
  phases: null
tuning:
  ridge_lambdas: [0.0001, 0.01, 1]
  svm_penalties: [1, 100]
  folds: 3
  seed: 0
studies:
  taus: [0.1, 0.5]
  synthetic_data:
    datasets: [sinc, moons, friedman3]
    spins: 4
    label_noise: 0.1
    rows: 30
  real_data:
    datasets: [iris]
    spins: 4
    splits: 2
    test_fraction: 0.25
  pulse_response:
    trains:
    - {cycles: 1, blocks: 3}
    samples: 16
    training_rows: [10, 20]
    test_rows: 20
    splits: 2
    spins: 4
    taus: [0.5, 1.0]
    seed: 0
  hamiltonians:
    anisotropies:
    - [-1, 0.5, 0.5]
    spins: 4
  swap_test: {tau: 0.1, noise: 0.03}
  robustness:
    seeds: [1]
    spins: [6]
jobs: {longest_minutes: 10}
