"""Checks that several metrics share."""
