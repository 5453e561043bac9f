"""Moved to `spinkernel.paper.grams`."""

from spinkernel.paper.grams import pair_noise as pair_noise
