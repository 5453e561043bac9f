"""Moved to `spinkernel.figures.style`."""

from spinkernel.figures.style import mark_decades as mark_decades
