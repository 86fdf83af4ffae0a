"""Show progress on standard error: a bar on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ._reports.printable import printable

SECONDS_A_LINE = 10


@contextmanager
def progress_shown(in_a_pipe: bool) -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield _Lines() if in_a_pipe else lambda task, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
    # No thread refreshes it, since mutation forks.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        line = bar.add_task("starting", total=None)
        drawn = 0.0

        def show(task: str, done: int, total: int) -> None:
            nonlocal drawn
            if due := time.monotonic() - drawn > 0.1:
                drawn = time.monotonic()
            bar.update(line, description=printable(task), completed=done, total=total, refresh=due)

        yield show


class _Lines:
    def __init__(self) -> None:
        self.task, self.printed = "", 0.0

    def __call__(self, task: str, done: int, total: int) -> None:
        if task != self.task or time.monotonic() - self.printed > SECONDS_A_LINE:
            self.task, self.printed = task, time.monotonic()
            print(f"{printable(task)}: {done} of {total}", file=sys.stderr, flush=True)
