"""Errors of forecasts, and of their intervals."""
