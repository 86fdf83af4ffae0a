"""Correlations of two columns."""
