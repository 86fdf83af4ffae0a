"""Makes the mutants of a function, and tells which of them change nothing."""
