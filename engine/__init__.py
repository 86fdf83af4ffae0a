"""Runs a specification on a function: calling, isolation, comparing, shrinking, explaining."""
