"""Parse Python, and leave out the long tables of data, which cost a thousand times their size."""

import ast
import re
import warnings

UNPARSABLE = (MemoryError, RecursionError, SyntaxError, SystemError, ValueError)
BYTES_PER_BYTE = 1000  # the most that the parser needs for a byte of source
LONGEST_RUN = 10_000  # characters
NUMBER = r"\s*+[-+]?\.?\d[\d.eE+-]*+\s*+"
ROW = rf"\s*+(?:\[(?:{NUMBER},?)++\s*+\]|\((?:{NUMBER},?)++\s*+\))"
RUN_OF_NUMBERS = re.compile(rf",(?:(?:{NUMBER}|{ROW}),)++".encode())


def parsed(source: bytes) -> ast.Module:
    source = RUN_OF_NUMBERS.sub(_shortened, source)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except MemoryError:
        # The parser also raises this when its stack is full. Then there is memory to spare.
        bytes(BYTES_PER_BYTE * len(source))
        raise RecursionError from None


def why_unparsable(error: Exception) -> str:
    if isinstance(error, SyntaxError):
        return f"line {error.lineno}: {error.msg}" if error.lineno else error.msg
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if isinstance(error, MemoryError | SystemError):  # the parser may lose its MemoryError
        return "there is not enough memory to read it"
    return getattr(error, "strerror", None) or str(error)


def _shortened(run: re.Match[bytes]) -> bytes:
    """A name stands for the numbers, so that the rest does not pass for a literal."""
    return run[0] if len(run[0]) <= LONGEST_RUN else b"," + b"\n" * run[0].count(b"\n") + b"_,"
