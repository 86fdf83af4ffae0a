"""Right answers for metrics that see only the order of the scores."""
