"""Scores a churn model."""
