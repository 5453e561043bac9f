"""The old place of the split."""

from spinkernel.learning.splits import training_mask

__all__ = ["training_mask"]
