"""Load a candidate and call it, in a process of its own."""
