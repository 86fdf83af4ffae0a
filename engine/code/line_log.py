"""The lines that ran, or that may have run while nobody watched."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

Line = tuple[str, int]  # the file is spelled as in the code object
EVERY_LINE = "", 0


class LineLog:
    """With a file, each line is saved before it runs, so the log outlives a crash or a hang."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._lines: set[Line] = set()
        if file:
            try:
                self._lines = {tuple(json.loads(row)) for row in file.read_bytes().splitlines()}
            except (OSError, ValueError):
                self.give_up()

    def add(self, file: str, lines: Iterable[int]) -> None:
        new = {(file, line) for line in lines} - self._lines
        self._lines |= new
        if self._file and new:
            try:
                with self._file.open("a", encoding="ascii") as log:
                    log.write("".join(f"{json.dumps(line)}\n" for line in new))
            except OSError:
                with suppress(OSError):  # the next process finds no log, and gives up
                    self._file.unlink()
                self._file = None

    def missing(self, file: str, lines: Iterable[int]) -> set[int]:
        if self.has_given_up:
            return set()
        return {line for line in lines if (file, line) not in self._lines}

    def give_up(self) -> None:
        """Any line may have run unseen."""
        self.add(EVERY_LINE[0], [EVERY_LINE[1]])

    @property
    def has_given_up(self) -> bool:
        return EVERY_LINE in self._lines
