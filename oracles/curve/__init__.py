"""The right learning curve."""
