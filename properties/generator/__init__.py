"""Derives features, sizes and bad cells from the columns that a domain declares."""
