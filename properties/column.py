"""A column of a metric's input, and the kinds that it can be of. Importing this loads no numpy."""

import keyword
import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..model.errors import CannotRun, refuse_unknown

KINDS = {
    "binary": "0 or 1",
    "label": "a class",
    "group": "the key of a query, a series or a cohort",
    "score": "any real number, of which only the order matters",
    "probability": "a number from 0 to 1",
    "amount": "any real number",
    "positive": "a number above 0",
    "count": "a whole number from 0",
    "weight": "the weight of a row",
    "text": "words, with repeats, other scripts and empty strings",
    "ids": "a ranked list of ids",
    "id_set": "a set of ids",
    "grades": "a dict of ids, each with its grade",
}
BINARY, LABEL, GROUP, SCORE, PROBABILITY, AMOUNT, POSITIVE, COUNT, WEIGHT, *SEQUENCES = KINDS
TEXT, IDS, ID_SET, GRADES = SEQUENCES
KEYS = (BINARY, LABEL, GROUP)
REALS = (SCORE, PROBABILITY, AMOUNT, POSITIVE, WEIGHT)
CLASSES, GROUPS, ENTRIES = "classes", "groups", "entries"
DIMENSIONS = {LABEL: CLASSES, GROUP: GROUPS, **dict.fromkeys(SEQUENCES, ENTRIES)}
RANGES = {
    **dict.fromkeys((BINARY, PROBABILITY), (0, 1)),
    **dict.fromkeys((POSITIVE, COUNT, WEIGHT), (0, math.inf)),
}
SPELLING = re.compile(r"(?P<kind>\w+) *(\[ *(?P<axis>[a-z_]+|[1-9]\d?) *\])? *(: *(?P<range>.*))?")
TAKEN = ("rows", "seed", "columns", "decimals", GROUPS, ENTRIES)  # by the sampler's own settings


class Column(NamedTuple):
    name: str
    kind: str
    axis: str = (
        ""  # the dimension along which a row has several cells, such as "items", or their number
    )
    low: float = -math.inf
    high: float = math.inf
    dimension: str = ""  # that counts its distinct keys, or the entries of one cell
    spellings: tuple[tuple[int, int], ...] = ()  # other pairs of labels that a binary one may hold

    @property
    def ends(self) -> tuple[float, float]:
        low, high = RANGES.get(self.kind, (-math.inf, math.inf))
        return max(low, self.low), min(high, self.high)

    @property
    def is_whole(self) -> bool:
        return self.kind in (BINARY, COUNT)

    @property
    def spelled(self) -> str:
        ends = (f"{end:g}" * math.isfinite(end) for end in (self.low, self.high))
        return f"{self.kind}:{'..'.join(ends)}".removesuffix(":..")

    def holds(self, values: Any) -> Any:
        """For each number of an array."""
        (low, high), is_positive = self.ends, self.kind == POSITIVE
        is_inside = (low <= values) & (values <= high) & (abs(values) < math.inf)
        return (
            is_inside
            & ((values > 0) | (not is_positive))
            & ((values % 1 == 0) | (not self.is_whole))
        )

    @property
    def can_be_scaled(self) -> bool:
        return self.ends[0] in (0, -math.inf) and self.ends[1] == math.inf


def columns_in(text: str) -> list[Column]:
    """As in `time=positive,event=binary,risk=score`."""
    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    for name, is_paired, _ in pairs:
        if not is_paired:
            raise CannotRun(f"Write each column as NAME=KIND, and not as {name.strip()!r}.")
    return columns_of((name.strip(), kind) for name, _, kind in pairs)


def columns_of(kinds: Iterable[tuple[object, object]]) -> list[Column]:
    columns = [_column(name, kind) for name, kind in kinds]
    names = [column.name for column in columns]
    for name in (name for name in names if names.count(name) > 1):
        raise CannotRun(f"The column {name} is named twice.")
    if not columns:
        raise CannotRun("There must be at least one column.")
    return columns


def _column(name: object, spelled: object) -> Column:
    if not (isinstance(name, str) and name.isidentifier()) or keyword.iskeyword(name):
        raise CannotRun(f"{name!r} cannot be the name of a column, since no parameter can have it.")
    if not (found := isinstance(spelled, str) and SPELLING.fullmatch(spelled.strip().lower())):
        raise CannotRun(
            f"Cannot read the kind of {name}, {spelled!r}. Write it as in amount, amount:-1..1 or "
            "score[items]."
        )
    kind, axis = found["kind"], found["axis"] or ""
    refuse_unknown([kind], list(KINDS), f"kind of the column {name}:")
    if axis and (kind in (GROUP, *SEQUENCES) or axis in TAKEN):
        raise CannotRun(f"The column {name} is of the kind {kind}, and cannot have [{axis}].")
    column = Column(name, kind, axis, dimension=DIMENSIONS.get(kind, ""))
    return column if found["range"] is None else _with_range(column, found["range"])


def _with_range(column: Column, text: str) -> Column:
    if column.kind not in (*REALS, COUNT):
        raise CannotRun(f"The column {column.name} is of the kind {column.kind}, with no range.")
    try:
        low, high = text.split("..")
        ranged = column._replace(low=float(low or "-inf"), high=float(high or "inf"))
    except ValueError:
        raise CannotRun(
            f"Cannot read the range of {column.name}, {text!r}. Write it as in -1..1 or 0.. ."
        ) from None
    if not (ranged.low < ranged.high and ranged.ends[0] < ranged.ends[1]):
        raise CannotRun(f"The range of {column.name}, {text}, leaves its kind no room.")
    if column.kind == COUNT and any(math.isfinite(end) and end % 1 for end in ranged.ends):
        raise CannotRun(f"The range of {column.name}, {text}, must have whole ends.")
    return ranged
