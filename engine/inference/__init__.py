"""Find out how a function is meant to be called, if that is not as it was written."""
