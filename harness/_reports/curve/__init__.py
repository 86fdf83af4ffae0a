"""The learning curve as text, as JSON and as a plot."""
