"""The right answer: the reference, exact arithmetic and error bounds, by family of metrics."""
