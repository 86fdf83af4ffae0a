"""The numbers in a function's source. A path for special inputs often begins at one of them."""

from collections.abc import Sequence
from typing import NamedTuple


class Numbers(NamedTuple):
    sizes: Sequence[int] = ()  # those that could be a count of rows
    values: Sequence[float] = ()
    is_whole: bool = False  # all its code can be read, so it has no other threshold
    takes_a_log: bool = False
    budgets: Sequence[int] = ()  # those that could be a count of cells, of pairs or of bytes
    limits: Sequence[int] = ()  # what its narrow dtypes and packed keys can hold
