"""A point for each threshold, and the area under such points."""
