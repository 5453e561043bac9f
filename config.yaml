# Every setting of the workflow. Change the values in place: a section or key may appear only once.
# The defaults are the paper's, where it gives them; docs/methods.md lists the rest.

# The paper's numerical simulation.
simulation:
  spins: 20
  # The times τ, for inputs of one component (regression) and of two (classification).
  taus_1d: [0.02, 0.04, 0.06, 0.08, 0.1, 0.12]
  taus_2d: [0.03, 0.06, 0.09]
  # The Trotter step of Eq. 15, or null for exact evolution.
  step: 0.001
  # The run stops if this step, or own_data.step, changes k by more. null accepts any step.
  max_step_error: 0.02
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
  # The weights of IxIx, IyIy and IzIz in the Hamiltonian; these are Eq. 14. Others need step: null, or
  # the qulacs engine. See docs/kernel.md.
  anisotropy: [-1, 1, 0]
  # Every run compares the two engines over these Trotter steps, on at most this many spins.
  engine_check:
    step: 0.001
    steps: 1
    spins: 20

# The paper's four tasks. Figures and tables show the first draw; verdicts on trends rest on all.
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
  # scikit-learn's circles and moons, scaled into the half range. The paper gives none of these values.
  classification:
    half_range_deg: 45
    training_points: 100
    held_out_points: 100
    noise: 0.1
    # The inner circle's radius over the outer one's.
    circle_factor: 0.5

# Kernel ridge regression.
ridge:
  # The minimum λ. λ is the best of a logarithmic grid from this to `ceiling`.
  floor: 1.0e-06
  ceiling: 1.0
  steps_per_decade: 4
  # The paper gives no minimum λ, so trends are judged at these too.
  other_floors: [0.001, 1.0e-12]

# The support vector machine.
svm:
  # The penalty C that stands for the paper's "hard margin".
  penalty: 1000000.0
  # The paper's losses cannot come from a hard margin, so all is judged at these values of C too.
  other_penalties: [1.0, 100.0, 10000.0]
  # A fit stops after this many iterations, and is then flagged as capped.
  max_iterations: 100000
  # The first draw may take more, so that Fig. 4 and the tables show converged fits.
  max_iterations_first_draw: 10000000

# The experiment: what results/pulse_programs/ is made from. See docs/pulse-programs.md.
spectrometer:
  # The proton frequency.
  frequency_mhz: 400.281
  # The length of a 90° pulse, and the short gap Δ.
  # The long gap is 2Δ + pulse, and a cycle 12 (Δ + pulse).
  pulse_us: 1.5
  gap_us: 3.5
  # The 8 or 16 pulses of a cycle: + is X and - is X̄. With 16, a cycle takes twice as long.
  pattern: ++----++
  # Other gaps mix this share of the dipolar Hamiltonian into Eq. 14. The cycle keeps its length.
  dipolar_share: 0
  # The wait before the first cycle and after the last, in which transverse magnetisation dies.
  z_filter_us: 500
  # The wait before every scan: five times T1.
  recovery_s: 5
  # Scans summed in each FID: an even number, as each pair cancels T1 recovery and ring-down.
  scans: 2
  # Played before the first FID of a part and not stored: they settle the spins and the probe.
  dummy_scans: 2
  # The wait after the read pulse, and the time between complex points.
  dead_time_us: 6
  dwell_us: 2
  # Complex points in an FID, at most 16,384. Bruker's digital filter uses up about 68 of them.
  points: 320
  opencore:
    # The transmitter, 1 to 3.
    channel: 3
    # In percent of full scale. Deliberately low: calibrate, then raise it.
    amplitude_percent: 10
    # The synthesiser is set this far below frequency_mhz. Opencore's examples use -180 on channels 1, 2.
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
    # For each N, the number of pairs of two-component inputs, scattered evenly over all angles.
    scattered_2d:
      - {cycles: 1, points: 240}
      - {cycles: 2, points: 680}
      - {cycles: 3, points: 1360}
    # Whole grids in place of scattered_2d, such as [{cycles: 1, inner_points: 8, outer_points: 16}]:
    # the points on 180° of x₁ − x₂ and of x₁′ − x₂′ (inner), and of x₂ − x₂′ (outer), which sees 2N.
    grids_2d: null
    # Of the rows of a 2-D grid that symmetry makes redundant, the share that is kept as a check.
    mirrored_fraction: 0.1
    # The mean number of rows between two echoes, which track drift.
    echo_every: 20
    # The limits on one part: the hours that its recovery delays add up to, and its rows, which are the
    # length of its phase lists.
    part_hours: 4
    part_rows: 720
    # Fixes the order of the rows.
    seed: 0

# From the FIDs in raw_data/ to kernels. See docs/ingest.md.
ingest:
  # The folders to use, and those of them to leave out.
  # Give names or paths under raw_data/, with * and ? as wildcards.
  include: ['*']
  exclude: []
  # Each sample's name and folders, such as {glycine: ["March/gly*"], CaF2: [caf]}.
  # Samples are never pooled with each other. The folders of no named sample are one more sample.
  samples: {}
  # The sample in the paper's figures, whose kernels also serve own_data. With null, it is the folders
  # of no named sample or, if there are none, the first sample that has data.
  paper_sample: null
  # Skipped at the start of every FID, after the digital filter's delay, while the probe rings down.
  dead_time_us: 4
  # With null, each FID is used for as long as the sample's line lasts. A number ends the window that
  # long after the line's top, which suits a sequence without a z-filter.
  window_us: null
  # Make each fitted kernel positive semidefinite. The unrepaired fit is stored either way.
  repair: true
  # A kernel is incomplete while its 95% band is wider than ± this at any angle.
  # Like the next two limits, it is in units of k. See docs/fit.md.
  error_limit: 0.02
  # An acquisition is refused if, beyond their noise, its rows miss every kernel by more than this
  # (root mean square).
  residual_limit: 0.05
  # Acquisitions are not pooled if their kernels differ by more than this (root mean square),
  # beyond their errors.
  disagreement_limit: 0.03

# Stands in for the experiment while raw_data/ holds no acquisition. See docs/virtual-spectrometer.md.
virtual_spectrometer:
  # The format of the files that it writes: bruker or opencore.
  vendor: bruker
  # The adamantane lattice that gives the kernel.
  model:
    # The edge of the periodic cube, in unit cells of four molecules.
    cells: 3
    # Random states, for kernels of one component and of two. Four times as many halve the sampling error.
    samples_1d: 2000
    samples_2d: 300
    # The longest time step.
    step_us: 30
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
    # The standard deviation of each real and imaginary point of a scan, over the reference FID's height.
    noise: 0.004
    # How far imperfect pulses turn the spins about z in a cycle. It shifts the echo by N times as much.
    turn_per_cycle_deg: 0.25
    # The background signal of mobile protons, such as water, over the reference FID's height.
    mobile_share: 0.01
    # The chance that an FID loses a scan or catches a spike.
    bad_fid_share: 0.004
    # The digital filter's delay, in Bruker's files only.
    filter_delay_points: 67.985
  # Fixes the noise and the drift.
  seed: 0

# Your own data: name a file, its target and the task, and the report gains a section.
# See docs/own-data.md.
own_data:
  # A second CSV file with the same features, to predict for.
  predict: null
  # Each feature sets a rotation of the spins. Cross-validation picks its span, up to this one.
  span_deg: 90
  # Ordinary features use only the longest of these. For phases, cross-validation picks one.
  taus: [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56]
  # As in `simulation`, whose couplings are used. Couplings from a file keep simulation.spins.
  spins: 10
  step: null
  state: pure
  # A CSV file with a header row. Paths start from this folder.
  file: null
  # The column to predict.
  target: null
  # regression, or classification with two or more classes.
  task: null
  # The columns to learn from. null takes every named column but the target and the group.
  features: null
  # Columns to leave out, such as names or serial numbers.
  ignore: []
  # Columns whose cells are all labels, even if they look like numbers, read NA, or differ only in case.
  categories: []
  # A column such as the patient or the batch. Rows with one value stay on one side of every split.
  group: null
  # auto tests on the latest rows if the rows run in the order of a date column and there is no group.
  split: auto
  # The share of rows, or of groups, set aside for the test, and the seed that picks them.
  test_fraction: 0.25
  seed: 0
  # Features are scaled by the training rows, but for those given here, as in {temperature: [270, 330]}.
  ranges: {}
  # If the features are pulse phases already, their unit. They are then taken as they are.
  phases: null

# The cross-validation of own data and of the studies. Every kernel is scaled to unit variance first.
tuning:
  # Regression: the values of λ, judged by leaving out one row at a time.
  ridge_lambdas: [1.0e-06, 1.0e-05, 0.0001, 0.001, 0.01, 0.1, 1, 10, 100, 1000]
  # Classification: the values of C, judged on stratified folds that the seed draws.
  svm_penalties: [0.01, 0.1, 1, 10, 100, 1000]
  folds: 5
  seed: 0

# The target `studies`. The paper's tasks follow `simulation`, `datasets`, `ridge` and `svm`.
studies:
  # The times that the search for a best τ sweeps.
  taus: [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56]
  # The largest error of the thermal kernels of two components in the study of shortcuts.
  # Time goes as its inverse square, down to one random vector for each sector.
  thermal_tolerance_2d: 0.01
  # The tasks on which kernels are compared, each drawn anew `datasets.draws` times.
  synthetic_data:
    # The paper's four, and three nonlinear tasks from scikit-learn.
    datasets: [sin, sinc, circles, moons, friedman1, friedman3, hastie]
    spins: 10
    # The standard deviation of the noise on a regression's training targets, over that of the targets.
    label_noise: 0.1
    # The training rows of scikit-learn's tasks. As many again are held out.
    rows: 150
  # The real tables on which kernels are compared, each split at random `splits` times.
  real_data:
    # Any of iris, wine, diabetes and breast_cancer, which scikit-learn ships.
    datasets: [iris, wine, diabetes]
    spins: 10
    splits: 20
    test_fraction: 0.25
  # Learning how much magnetisation a spin system keeps after blocks of pulses at random phases.
  pulse_response:
    # The cycles N in a block, and the blocks D. The first train also serves to compare Hamiltonians.
    trains:
      - {cycles: 1, blocks: 6}
      - {cycles: 1, blocks: 2}
      - {cycles: 1, blocks: 4}
      - {cycles: 1, blocks: 8}
      - {cycles: 2, blocks: 4}
      - {cycles: 3, blocks: 4}
    # Random states of the lattice for each row. Four times as many halve the noise on the targets.
    samples: 256
    training_rows: [15, 30, 60, 120, 240]
    test_rows: 120
    splits: 10
    # Of the spin kernel, and of its rival with classical tops.
    spins: 6
    # The spin kernel and the tops are tuned among these, and each Gaussian among as many widths.
    taus: [0.2, 0.28, 0.4, 0.57, 0.8, 1.1, 1.6, 2.3, 3.2]
    # The random initial states from which the kernel of the classical tops is estimated.
    top_states: 1000
    # The quantum cluster whose response is learnt, beside that of the virtual lattice.
    cluster:
      # Each further spin takes eight times as long.
      spins: 8
      # Fixes its random couplings and its noise.
      seed: 1
      # The standard deviation of the noise on its targets. The lattice's sampling noise is about as large.
      noise: 0.005
    # Fixes the phases, the lattice's states, the splits and the spin kernel's couplings.
    seed: 0
  # The Hamiltonians that are compared with Eq. 14, on the synthetic tasks and the first pulse train.
  hamiltonians:
    # Each is (ξx, ξy, ξz). These are a dipolar share of 0.1, which the pulse programs can play; the dipolar
    # coupling about x; and the Ising coupling along x.
    anisotropies: [[-1, 0.8, 0.2], [-1, 0.5, 0.5], [-1, 0, 0]]
    # For the synthetic tasks. Ten take about ten times as long.
    spins: 8
  # The test of whether confusing (x₁, x₂) with (x₂, x₁) explains the paper's failed moon fit.
  swap_test:
    tau: 0.03
    # The standard deviation of the noise on each kernel value, as a fraction of the mean of 1 − k.
    noise: 0.03
  # The other spin systems on which the paper's trends are judged.
  robustness:
    # Each draw of the couplings is simulated at each size in 1-D, and at simulation.spins in 2-D.
    seeds: [1, 2, 3, 4, 5]
    spins: [15, 20, 25]

# How the work is divided. Results do not depend on it. See docs/cluster.md.
jobs:
  # A simulation that is estimated at more CPU time than this is split into jobs of about this length.
  longest_minutes: 10
