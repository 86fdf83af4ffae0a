"""Functions as people shape them. Each module has CASES."""
