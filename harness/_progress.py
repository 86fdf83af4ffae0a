"""Show progress on standard error: a bar on a terminal, and plain lines elsewhere."""

import sys
import time
from typing import TYPE_CHECKING, Protocol

from ._reports.printable import printable
from .engine.events import Progressed

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_A_LINE, SECONDS_A_FRAME = 10, 0.1
LEAST_SECONDS, LEAST_DONE = 3, 3  # before the time that is left is estimated


class Meter(Protocol):
    def show(self, event: Progressed) -> None: ...

    def clear(self) -> None:
        """Makes room for other text."""


def meter(is_long: bool) -> Meter:
    """Only a long run is estimated, and shown in a pipe too."""
    return _Bar(is_long) if sys.stderr and sys.stderr.isatty() else _Lines(is_long)


class _Clock:
    def __init__(self) -> None:
        self.stage, self._began = "", 0.0

    def time_left(self, event: Progressed) -> str:
        """At the pace of this stage so far."""
        if event.stage != self.stage:
            self.stage, self._began = event.stage, time.monotonic()
        spent = time.monotonic() - self._began
        if spent < LEAST_SECONDS or event.done < LEAST_DONE:
            return ""
        left = spent / event.done * (event.total - event.done)
        return f", about {left / 60:.0f} min left" if left >= 90 else f", about {left:.0f} s left"


class _Lines:
    def __init__(self, is_shown: bool) -> None:
        self._is_shown, self._clock, self._printed = is_shown, _Clock(), 0.0

    def show(self, event: Progressed) -> None:
        is_new, left = event.stage != self._clock.stage, self._clock.time_left(event)
        if self._is_shown and (is_new or time.monotonic() - self._printed > SECONDS_A_LINE):
            self._printed = time.monotonic()
            line = f"{event.stage}: {event.done} of {event.total}, at {event.subject}{left}"
            print(printable(line), file=sys.stderr, flush=True)

    def clear(self) -> None:
        pass


class _Bar:
    def __init__(self, is_estimated: bool) -> None:
        self._is_estimated, self._clock, self._drawn = is_estimated, _Clock(), 0.0
        self._bar: Progress | None = None

    def show(self, event: Progressed) -> None:
        left = self._clock.time_left(event) * self._is_estimated
        if time.monotonic() - self._drawn > SECONDS_A_FRAME:
            bar = self._bar = self._bar or _started_bar()
            text = printable(f"{event.stage}: {event.subject}{left}")
            bar.update(bar.task_ids[0], description=text, completed=event.done, total=event.total)
            bar.refresh()
            self._drawn = time.monotonic()

    def clear(self) -> None:
        bar, self._bar, self._drawn = self._bar, None, 0.0
        if bar:
            bar.stop()


def _started_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
    # No thread refreshes it, since mutation forks.
    bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
    bar.add_task("", total=None)
    bar.start()
    return bar
