"""The error that is never a verdict."""


class CannotRun(Exception):
    """The run could not be made as asked. The message names the cause and the remedy."""
