"""One way in which functions take the columns of a definition. Importing this loads no numpy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

Step = Callable[..., Mapping[str, object]]  # of a dict of columns, and of any options that it names
# Patterns for what people call the truth and the predictions.
TRUE = r"true|truth|actual|gold|target|label|outcome|^obs|^ref|^real|^(y|t|gt)s?$|^gt_|_gt$|y_test"
PREDICTED = r"pred|forecast|hat$|output|^est|^hyp|^fc|^fit|^[pf]$"
WHOLE_COLUMNS = ("numpy", "list", "series", "torch", "frame", "records", "tuples")


@dataclass(frozen=True, eq=False)
class Shape:
    """docs/reference/definitions.md describes each field."""

    name: str
    words: str  # that complete "It was given ..."
    arguments: Mapping[str, str]  # each with a pattern for the names of its parameter
    view: Sequence[Step] = ()  # turn the columns into the arguments
    prepare: Sequence[Step] = ()  # take from an input what these arguments cannot say
    arrays: Sequence[str] = WHOLE_COLUMNS  # the values of `--arrays` that go with it
    spread: str = ""  # "joined" or "keyed": how the rows of a batch become one argument
    keeps_rows: bool = True  # each argument has the rows of the input, so it can be cut in batches
    suggested_by: str = ""  # a pattern for the names of parameters that speak for this shape
    richer_than: Sequence[str] = ()  # a function that heeds what these lack is judged in this one
    # The conventions, and the options that a function lacks, of which it leaves no choice.
    implies: Mapping[str, object] = field(default_factory=dict)
