"""Find the acquisitions under `raw_data/`."""
