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
