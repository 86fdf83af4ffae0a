"""Metrics of ranked ids."""
