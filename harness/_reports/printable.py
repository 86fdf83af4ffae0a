"""Keep a user's text from steering a terminal or breaking a document."""


def printable(text: str) -> str:
    """One line, with control characters and lone surrogates spelled out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
