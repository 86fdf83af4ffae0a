"""True labels, and scores or probabilities."""
