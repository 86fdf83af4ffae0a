"""What a caller may rely on in a result beside its values: types, names and the order of labels."""

import copy
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from ..reproducer import parts as pasted

# By path. Each trait comes with those that it can stand in for, as a subclass does for its bases.
# What follows a line break in one is compared, but not shown.
Traits = dict[str, list[tuple[str, ...]]]
parts: Callable[[Any], object] = pasted.parts
step_of: Callable[[Any], str] = pasted.step_of
attributes_of: Callable[[Any], tuple[list[str], list[str]]] = pasted.attributes_of
MOST_ITEMS, DEEPEST = 20, 4
KINDS = {"b": "booleans", "i": "integers", "u": "unsigned integers"}  # of single numbers
ORDER = "order of labels"


def traits_of(result: Any, path: str = "", depth: int = 0) -> Traits:
    if result is None or np.isscalar(result):
        return {path: [*_kind(result)]}
    kinds = tuple(f"type {kind.__name__}" for kind in type(result).__mro__)
    found = {path: [kinds, *_kind(result), *_labels(result)]}
    for step, item in islice(_items(result), MOST_ITEMS if depth < DEEPEST else 0):
        found |= traits_of(item, f"{path}.{step}", depth + 1)
    return found


def lost_traits(old: Traits, new: Traits) -> Iterator[str]:
    """Of a container of another type, only the type is named."""
    for path in (path for path in old if path in new):
        kept = {name for trait in new[path] for name in trait}
        lost = [trait[0].partition("\n")[0] for trait in old[path] if trait[0] not in kept]
        yield from lost[:1] if lost and lost[0].startswith("type ") else lost


def _kind(result: Any) -> Iterator[tuple[str, ...]]:
    """A mask or an index does not work as one once it is of another kind."""
    if np.isscalar(result):
        if kind := KINDS.get(np.asarray(result).dtype.kind):
            yield (kind,)
    elif hasattr(result, "dtype") and getattr(result.dtype, "kind", "") not in ("S", "U"):
        yield (f"dtype {result.dtype}",)
        if (categories := getattr(result.dtype, "categories", None)) is not None:
            yield ("\n".join(["list of categories", *map(step_of, categories)]),)


def _labels(result: Any) -> Iterator[tuple[str, ...]]:
    axes = result.axes if hasattr(result, "iloc") else []
    if len(axes) == 1 and result.name is not None:
        yield (f"name {result.name!r}",)
    for at, axis in enumerate(axes):
        levels = ((level, name) for level, name in enumerate(axis.names) if name is not None)
        yield from ((f"index name {name!r}\n{at} {level}",) for level, name in levels)
    if axes:
        yield from ((f"attrs[{key!r}]\n{value!r}",) for key, value in result.attrs.items())
    if isinstance(result, Mapping) and hasattr(result, "__missing__"):
        with suppress(Exception):
            yield (f"default for other keys\n{parts(copy.copy(result)[object()])}",)
    for labels in [result] if isinstance(result, Mapping) else axes:
        yield ("\n".join([ORDER, *map(step_of, labels)]),)


def _items(result: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(result, Mapping) or (hasattr(result, "iloc") and result.ndim == 2):
        yield from ((step_of(key), item) for key, item in result.items())
    elif isinstance(result, list | tuple):
        yield from ((str(place), item) for place, item in enumerate(result))
    else:
        yield from ((f"@{name}", getattr(result, name, None)) for name in attributes_of(result)[0])
