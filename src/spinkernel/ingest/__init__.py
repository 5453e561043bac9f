"""From FIDs to kernel values, and from those to a kernel."""
