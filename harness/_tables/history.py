"""Turn a user's table into the arrays of a learning curve, so that a message can name their row."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..model.errors import CannotRun
from .columns import Array
from .files import read_table
from .table import Table
from .totals import refuse_totals


class History(NamedTuple):
    arrays: dict[str, Array]  # oldest first, by the keywords of `learning_curve`
    columns: dict[str, str]  # by role
    was_newest_first: bool


def read_history(path: Path, chosen: Mapping[str, str | None], date_order: str | None) -> History:
    """`chosen` has the column for each role, if it was named. That one is never optional."""
    names = {role: name or role for role, name in chosen.items()}
    needed = [role for role, name in chosen.items() if name or role in ("score", "label")]
    table = read_table(path, [names[role] for role in needed], names.values())
    columns = {role: name for role, name in names.items() if role in needed or table.has(name)}
    table.refuse_shared(columns.items())
    arrays = {
        "y_score": table.vector(columns["score"]),
        "y_true": table.judgements(columns["label"]),
    }
    refuse_totals(table, arrays.values())
    is_reversed = False
    if name := columns.get("time"):
        arrays["times"] = table.times(name, date_order)
        is_reversed = _is_newest_first(table, name, arrays["times"])
    if name := columns.get("weight"):
        arrays["sample_weight"] = table.weights(name)
    if (name := columns.get("entity")) and (ids := table.ids(name)) is not None:
        arrays["entities"] = ids
    step = -1 if is_reversed else 1
    return History({name: rows[::step] for name, rows in arrays.items()}, columns, is_reversed)


def _is_newest_first(table: Table, name: str, times: Array) -> bool:
    falls, rises = times[1:] < times[:-1], times[1:] > times[:-1]
    if not (falls.any() and rises.any()):
        return bool(falls.any())
    # The row to name is the first that goes against the way of most.
    odd, word = (rises, "later") if falls.sum() > rises.sum() else (falls, "earlier")
    before = int(odd.argmax())
    raise CannotRun(
        f"{table.path}, {table.where(before + 1)}, column {name!r}: the history is out of order, "
        f"since {table.cell(name, before + 1)!r} is {word} than {table.cell(name, before)!r} in "
        f"{table.where(before)}. Correct the time, or sort the file oldest first. It is not "
        "sorted for you, because that could hide a leak from the future."
    )
