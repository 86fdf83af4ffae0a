"""The inputs and laws of the learning curve."""
