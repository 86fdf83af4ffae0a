"""Right answers for real predictions."""
