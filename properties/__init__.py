"""The specification: domains of input, the laws that metrics share, and each metric."""
