"""Runs a function in a process of its own, under limits."""
