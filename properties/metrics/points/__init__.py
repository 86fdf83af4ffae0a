"""Points in space, and their clusters."""
