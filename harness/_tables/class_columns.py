"""Pair columns of scores with the classes that they are named for, such as `p_cat` with `cat`."""

import re
from collections.abc import Mapping, Sequence

from .cell_text import folded

Places = Mapping[str, int]  # for each spelling of a class, its place in ascending order


def classes_named(names: Sequence[str], places: Places) -> list[int | None]:
    """The place of the class that each name holds, if it holds one."""
    if len(names) > 1 and (framed := _in_one_frame(names, places)):
        return framed
    classes = {_words(spelling): place for spelling, place in places.items()}
    # The longest counts, so that `p_not_spam` is not for `spam`.
    held = ([each for each in classes if each.strip() and each in n] for n in map(_words, names))
    found = [classes[max(each, key=len)] if each else None for each in held]
    # What all the names share is part of their stem, as the `y` of `y_score_0` is.
    return [None] * len(names) if len(names) > 1 == len(set(found)) else found


def may_be_ascending(names: Sequence[str], named: Sequence[int | None], classes: int) -> bool:
    """Whether names that pair only some of the classes allow that the columns are in order."""
    found = [(at, place) for at, place in enumerate(named) if place is not None]
    if not found:
        return True
    numbers = [list(map(int, re.findall(r"\d{1,18}", name))) for name in names]
    if all(numbers) and len({re.sub(r"\d+", "", name) for name in names}) == 1:
        return numbers == sorted(numbers)  # `p1, p2, p3` may count the classes 0, 1, 2
    if len(names) > classes:  # the truth lacks the class of some column
        return list(names) == sorted(names)
    return all(at == place for at, place in found)


def _in_one_frame(names: Sequence[str], places: Places) -> list[int | None]:
    """If the names differ only in their classes, which may then be any text, such as `C++`."""
    keys = list(map(folded, names))
    classes = {folded(spelling): place for spelling, place in places.items()}
    for each in (each for each in classes if each in keys[0]):
        for match in re.finditer(re.escape(each), keys[0]):
            before, after = keys[0][: match.start()], keys[0][match.end() :]
            framed = {before + other + after: place for other, place in classes.items()}
            if all(key in framed for key in keys):
                return [framed[key] for key in keys]
    return []


def _words(name: str) -> str:
    """With a space on each side of each word or number. A capital starts a word, as in `pCat`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(["", *re.findall(r"[^\W\d_]+|\d+", folded(parted)), ""])
