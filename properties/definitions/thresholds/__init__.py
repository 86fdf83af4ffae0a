"""Metrics at the best threshold, or at a given one."""
