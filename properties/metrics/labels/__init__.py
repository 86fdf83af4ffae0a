"""True and predicted labels."""
