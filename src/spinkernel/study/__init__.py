"""What a study folder needs around its jobs: config, logs and fingerprints."""
