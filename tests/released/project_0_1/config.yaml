# Every setting of the workflow. The defaults are the paper's, where it gives them; docs/methods.md lists the rest.

# The paper's numerical simulation.
simulation:
  spins: 20
  # The times τ, for inputs of one component (regression) and of two (classification).
  taus_1d: [0.02, 0.04, 0.06, 0.08, 0.10, 0.12]
  taus_2d: [0.03, 0.06, 0.09]
  # The Trotter step of Eq. 15, or null for exact evolution.
  step: 0.001
  # pure: the paper's simulated kernel. thermal: Eq. 11, which NMR measures.
  state: pure
  # Fixes the estimate of the thermal kernel above 10 spins.
  seed: 0
  # native, or qulacs: the paper's simulator, which needs a step and is far slower.
  engine: native
  couplings:
    # random: uniform on [-1, 1], drawn from the seed.
    # dipolar: (1 - 3 cos²θ) / 2r³, from a CSV file with the columns x, y and z; the field is along z.
    # matrix: a CSV file that holds the symmetric matrix d of Eq. 14.
    kind: random
    seed: 0
    file: null
    # Multiplies every coupling. 0.5 gives the kernels of τ = 0.01 to 0.06, which the paper's text names.
    scale: 1.0
  # Every run compares the two engines over these Trotter steps, on at most this many spins.
  engine_check:
    step: 0.001
    steps: 3
    spins: 20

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

# Kernel ridge regression.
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

# From the FIDs in raw_data/ to kernels. See docs/ingest.md.
ingest:
  # The folders to use, and those of them to leave out: names or paths under raw_data/, with * and ? as wildcards.
  include: ["*"]
  exclude: []
  # Skipped at the start of every FID, after the digital filter's delay, while the probe rings down.
  dead_time_us: 4
  # The most of each FID that is used after that. Later on, terms other than the magnetisation show in it.
  window_us: 60
  # Make each fitted kernel positive semidefinite. The unrepaired fit is stored either way.
  repair: true
  # All four limits are in units of k. A kernel is incomplete while its predicted error (root mean square),
  # or the weight of the highest order that its rows resolve, is above these.
  error_limit: 0.02
  top_weight_limit: 0.01
  # It is an error when rows miss the fit, or two acquisitions each other, by more than these (root mean square)
  # and by more than three times their noise.
  residual_limit: 0.05
  disagreement_limit: 0.03

# Stands in for the experiment while raw_data/ holds no acquisition. See docs/virtual-spectrometer.md.
virtual_spectrometer:
  # Whose files it writes: opencore or bruker.
  vendor: opencore
  # The adamantane lattice that gives the kernel.
  model:
    # The edge of the periodic cube, in unit cells of four molecules.
    cells: 3
    # Random states, each with its own field direction. Four times as many halve the sampling error.
    samples_1d: 2000
    samples_2d: 300
    # The longest time step.
    step_us: 20
    seed: 0
  # What turns kernel values into FIDs. These are assumptions, not measurements.
  signal:
    # The standard deviation of the Gaussian line.
    line_width_khz: 4.0
    # How far the line is from resonance.
    offset_hz: 200
    # The time of forward evolution at which the echo has half its height.
    echo_half_life_us: 545
    receiver_phase_deg: 37
    # How far the gain (as a share) and the phase wander during one part.
    gain_drift: 0.04
    phase_drift_deg: 5
    # The standard deviation of each real and imaginary point of one scan, over the reference FID's height.
    noise: 0.004
    # The digital filter's delay, in Bruker's files only.
    filter_delay_points: 67.985
  # Fixes the noise and the drift.
  seed: 0

# Your own data: name a file, its target and the task, and the report gains a section. See docs/own-data.md.
own_data:
  # A CSV file with a header row. Paths start from this folder.
  file: null
  # The column to predict.
  target: null
  # regression, or classification with two or more classes.
  task: null
  # The columns to learn from, in this order. null takes every named column but the target.
  features: null
  # Columns to leave out, such as names or serial numbers.
  ignore: []
  # A second CSV file with the same features, to predict for.
  predict: null
  # The share of rows set aside for the test, and the seed that picks them.
  test_fraction: 0.25
  seed: 0
  # Each feature's range is scaled onto this span of angles. Their period is 180°.
  span_deg: 90
  # Ranges come from the training rows, but for those given here, as in {temperature: [270, 330]}.
  ranges: {}
  # Cross-validation picks one of these.
  taus: [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56]
  # As in `simulation`, whose couplings are used. Couplings from a file keep simulation.spins.
  spins: 12
  step: null
  state: pure

# The cross-validation of own data and of the studies. Every kernel is scaled to unit variance first.
tuning:
  # Regression: the values of λ, judged by leaving out one row at a time.
  ridge_lambdas: [1.0e-6, 1.0e-5, 1.0e-4, 0.001, 0.01, 0.1, 1, 10, 100, 1000]
  # Classification: the values of C, judged on stratified folds that the seed draws.
  svm_penalties: [0.01, 0.1, 1, 10, 100, 1000]
  folds: 5
  seed: 0

# The target `studies`. The paper's tasks follow `simulation`, `datasets`, `ridge` and `svm`.
studies:
  # The times that the comparison with a Gaussian chooses from, and that the search for the best τ sweeps.
  taus: [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56]
  real_data:
    # Any of iris, wine, diabetes and breast_cancer, which scikit-learn ships.
    datasets: [iris, wine, diabetes]
    # Couplings from a file keep simulation.spins.
    spins: 12
    splits: 20
    test_fraction: 0.25
  swap_test:
    tau: 0.03
    # The standard deviation of the noise on each kernel value, as a share of the mean of 1 − k.
    noise: 0.03
  robustness:
    # Each draw of the couplings is simulated at each size in 1-D, and at simulation.spins in 2-D.
    seeds: [1, 2, 3, 4, 5]
    spins: [15, 20, 25]
