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
