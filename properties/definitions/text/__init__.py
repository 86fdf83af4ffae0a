"""Metrics of texts, and of a model's tokens."""
