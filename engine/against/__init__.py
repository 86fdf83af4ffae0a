"""Compare a function with a rival: another of the user's, where no exact value is known."""
