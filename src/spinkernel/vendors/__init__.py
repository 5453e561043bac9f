"""The files that spectrometers write."""
