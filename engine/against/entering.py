"""Whether a call of one function runs another. This runs in the first one's process."""

import gc
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from types import CellType, FrameType
from typing import Any, NamedTuple

from ..code.ownership import is_installed, real_path

MOST_EVENTS = 200_000  # a function that hands over its work does so before it loops over the rows


class Place(NamedTuple):
    """Of a function's code, or of a top-level name for what has none, such as a partial."""

    file: Path
    qualname: str
    has_code: bool = True


def enters(place: Place, call: Callable[[], object]) -> bool:
    return (_runs_code if place.has_code else _calls_object)(place, call)


def top_level_place(function: object) -> Place | None:
    """Of the first top-level name that holds it."""
    for file, names in _namespaces():
        for name in (name for name, value in list(names.items()) if value is function):
            return Place(real_path(file), name, has_code=False)
    return None


def _namespaces() -> list[tuple[str, dict[str, Any]]]:
    """Of the modules that are not installed, in the order in which their imports ended."""
    scopes = (getattr(module, "__dict__", {}) for module in list(sys.modules.values()))
    files = ((names.get("__file__"), names) for names in scopes)
    return [(f, names) for f, names in files if isinstance(f, str) and not is_installed(Path(f))]


def _calls_object(place: Place, call: Callable[[], object]) -> bool:
    """For one call, each name, table and closure that holds it holds a spy."""
    homes = (names for file, names in _namespaces() if real_path(file) == place.file)
    if not callable(function := next(homes, {}).get(place.qualname)):
        return False
    calls = []

    def spy(real: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        calls.append(True)
        return real(*arguments, **keywords)

    with ExitStack() as stack, suppress(Exception):
        for put in _holders(function):
            put(partial(spy, function))
            stack.callback(put, function)
        call()
    return bool(calls)


def _holders(value: object) -> list[Callable[[object], None]]:
    """For each place that holds it, a way to put something else there."""
    found: list[Callable[[object], None]] = []
    # The collector does not look into what `gc.freeze` has set aside, so modules are added.
    holders: list[Any] = [*gc.get_referrers(value), *(names for _, names in _namespaces())]
    for holder in holders:
        if isinstance(holder, CellType):
            found.append(partial(setattr, holder, "cell_contents"))
        table = holder if isinstance(holder, dict | list) else getattr(holder, "__dict__", None)
        if isinstance(table, dict | list):
            for key, each in table.items() if isinstance(table, dict) else enumerate(table):
                found += [partial(table.__setitem__, key)] if each is value else []
    return found


def _runs_code(place: Place, call: Callable[[], object]) -> bool:
    events, is_entered = 0, False

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal events, is_entered
        events, code = events + 1, frame.f_code
        is_entered = (
            code.co_qualname == place.qualname and real_path(code.co_filename) == place.file
        )
        if is_entered or events > MOST_EVENTS:
            sys.setprofile(None)

    earlier = sys.getprofile()
    sys.setprofile(watch)
    try:
        with suppress(Exception):
            call()
    finally:
        sys.setprofile(earlier)
    return is_entered
