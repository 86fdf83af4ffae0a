"""How well probabilities match frequencies."""
