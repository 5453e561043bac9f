"""Which kernel value each FID of an acquisition measures."""
