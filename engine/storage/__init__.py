"""The formats in which inputs and calls are stored."""
