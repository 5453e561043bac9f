"""Check written pulse programs by interpreting their text and playing it on simulated spins.

The replay shares no code with the programs' writer, so that a mistake in one is not repeated in the other. It
has three steps:

1. `opencore_dialect` and `bruker_dialect` interpret a program's loops and phase lists, and give the scans of
  each row in the common form of `scans`.
2. `spins` plays those scans with finite pulses on five dipolar-coupled spins.
3. `checking` compares the signal with Eq. 11, and the timing with the config.
"""
