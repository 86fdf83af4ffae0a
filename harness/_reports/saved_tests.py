"""Write the regression tests of a result to a file that pytest can run."""

import re
import shlex
from pathlib import Path

from .._outputs import SAVED
from ..engine.files import write_atomically
from ..engine.results import Result
from .check_text import regression_tests

LONGEST_NAME = 80


def save_tests(result: Result, number: int = 0) -> str:
    """Says where they are. `number` tells apart the tables that have one target."""
    if not (text := regression_tests(result)):
        return ""
    name = "_".join(re.findall("[A-Za-z0-9]+", result.target.replace(".py:", ":")))[-LONGEST_NAME:]
    path = Path(SAVED, f"test_{name}{f'_{number + 1}' * bool(number)}.py")
    try:
        write_atomically(Path(SAVED, ".gitignore"), "*\n")  # a test may hold rows of users' data
        write_atomically(path, text)
    except OSError as error:
        return f"The regression tests were not saved. {error}"
    return f"Regression tests: pytest {shlex.quote(str(path))}"
