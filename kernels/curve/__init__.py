"""The temporal learning curve."""
