"""Right answers for predicted labels, and for a score or a probability of each class."""
