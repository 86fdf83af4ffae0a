"""True and predicted amounts."""
