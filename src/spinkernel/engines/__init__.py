"""Engines evolve vectors, and nothing else. `sectors` describes the vectors."""
