"""Not in sklearn.metrics."""
