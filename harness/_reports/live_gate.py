"""Listen to `mutate` or `gate`: report the failed checks before anything is mutated."""

from collections.abc import Iterator
from dataclasses import replace

from ..engine.events import Event
from ..engine.results import Result
from ..mutation.catalogue import Change
from ..mutation.events import CannotBeRun, ChecksEnded, MutantLeftOpen
from ..mutation.results import OPEN, Fate
from . import proof_text, survivors
from .live import MOST_SHOWN, Live
from .next_step import Spelling
from .saved_tests import save_tests


class LiveGate(Live):
    def __init__(self, spelled: Spelling, is_verbose: bool, names_mistakes: bool) -> None:
        super().__init__(is_long=True)
        self._spelled, self._is_verbose, self._names_mistakes = spelled, is_verbose, names_mistakes
        self._open: list[tuple[Fate, Change]] = []

    def __call__(self, event: Event) -> None:
        match event:
            case CannotBeRun(mistake) if self._names_mistakes:
                self._say(*f"metricgate: {mistake}".split("\n"))
            case ChecksEnded(results):
                self._report(list(map(self._as_shown, results)))
            case MutantLeftOpen(fate, change):
                places = {(each.file, each.line) for _, each in self._open}
                self._open.append((fate, change))
                if len(places) < MOST_SHOWN and (change.file, change.line) not in places:
                    self._say(f"Found: a mutant at {change.file}:{change.line} {OPEN[fate.status]}")
            case _:
                super().__call__(event)

    def _as_shown(self, result: Result) -> Result:
        is_verbose = self._is_verbose or result.options.verbose
        return replace(result, options=replace(result.options, verbose=is_verbose))

    def _report(self, results: list[Result]) -> None:
        targets = [result.target for result in results]
        tests = [save_tests(r, targets[:at].count(r.target)) for at, r in enumerate(results)]
        self._meter.clear()
        for part in proof_text.failed_checks(results, self._spelled, tests):
            print(part, end="\n\n")
        self._failed.clear()

    def _found_so_far(self) -> Iterator[str]:
        yield from super()._found_so_far()
        yield from ["Found so far:", *survivors.by_line(self._open)] if self._open else ()
