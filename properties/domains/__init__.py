"""The kinds of input. Metrics share them."""
