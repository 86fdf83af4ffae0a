"""Compare a function with the user's old one, where no exact value is known."""
