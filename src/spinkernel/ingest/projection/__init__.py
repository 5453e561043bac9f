"""Project each FID to one signed value."""
