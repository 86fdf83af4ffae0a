"""Named defects and mutmut's mutants: proof that the checks can fail."""
