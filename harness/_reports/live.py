"""Listen to a run: name each failure when it is found, and show them whole after Ctrl-C."""

import sys
from collections.abc import Iterator
from typing import Self

from .._progress import meter
from ..engine.events import CheckFailed, Event, Progressed
from . import check_text
from .printable import printable

MOST_SHOWN = 3  # one fault often fails many checks


class Live:
    """The run belongs inside a `with` block."""

    def __init__(self, is_long: bool = False) -> None:
        self._meter = meter(is_long)
        self._failed: dict[str, list[CheckFailed]] = {}  # by target, until a report shows them

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *error: object) -> None:
        self._meter.clear()
        if kind is KeyboardInterrupt and (parts := list(self._found_so_far())):
            print("\n\n".join(parts))

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progressed):
            self._meter.show(event)
        elif isinstance(event, CheckFailed) and (failure := event.check.failure):
            self._failed.setdefault(event.target, []).append(event)
            if len(self._failed[event.target]) <= MOST_SHOWN:
                self._say(f"Found: {event.target} fails {event.check.id} ({failure.kind})")

    def _found_so_far(self) -> Iterator[str]:
        for target, events in self._failed.items():
            yield printable(f"Found so far in {target}:")
            yield from (check_text.failure(e.check, e.arguments) for e in events[:MOST_SHOWN])
            if others := [each.check.id for each in events[MOST_SHOWN:]]:
                yield "\n".join(check_text.also_fails(others))

    def _say(self, *lines: str) -> None:
        self._meter.clear()
        print("\n  ".join(map(printable, lines)), file=sys.stderr, flush=True)
