"""Functions as people shape them. A model wrote those of `written_blind_*` from the manual."""

from importlib import import_module
from pathlib import Path

from families.entries import Wrong


class Shaped(Wrong):
    def __str__(self):
        """Several files have a function of the same name."""
        return f"{super().__str__()}-{self.function.__module__.rpartition('_')[2]}"


FILES = sorted(Path(__file__).parent.glob("written_blind_*.py"))
RIGHT, WRONG = (
    [
        Shaped(metric, function, {}, "values", "")
        for file in FILES
        for function, metric, is_right, _ in import_module(f"shapes.{file.stem}").CASES
        if is_right == wanted
    ]
    for wanted in (True, False)
)
