"""Strategies, fixed cases and the checks of each metric."""
