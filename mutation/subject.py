"""A kernel that has passed its checks, and how a fork tries a broken copy of it."""

import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from types import CodeType
from typing import Any, NoReturn

from ..engine.code.targets import Target
from ..engine.judges import first_failure
from ..engine.observe import Call, observe
from ..engine.results import PASS, Result
from ..engine.run import Run
from ..model.case import LARGE
from ..model.observation import HANG, Observation
from ..model.outcome import Differs
from ..properties.checks import Check, Item, cases_of
from .catalogue import Acceptance, Defect

GLANCE_SIZE = 300
GLANCES = (2, 12)  # inputs of each check
ROUNDS = len(GLANCES) + 2
GRACE_SECONDS, SLOWDOWN = 1.0, 20


class _Overdue(BaseException):
    """Not an Exception, which the code under test might catch."""


@dataclass(frozen=True, eq=False)
class Subject:
    target: Target
    run: Run
    result: Result
    waiver: str = ""
    defects: Sequence[Defect] = ()
    accepted: Sequence[Acceptance] = ()

    @cached_property
    def passing(self) -> dict[Check, list[Item]]:
        """Only a check that passed on the original says anything by failing on a copy."""
        passed = {check.id for check in self.result.checks if check.status == PASS}
        return {check: self.run.items(check) for check in self.run.checks if check.id in passed}

    @cached_property
    def rounds(self) -> list[dict[Check, list[Item]]]:
        """What a mutant meets, the cheapest first: glances, the small inputs, the large ones."""
        # What a glance misses is most often in the validation.
        checks = sorted(self.passing, key=lambda check: check.group != "errors")
        return [*map(self.glance, GLANCES)] + [
            {c: [i for i in self.passing[c] if (_size(i) > LARGE) == is_large] for c in checks}
            for is_large in (False, True)
        ]

    @cached_property
    def small(self) -> dict[Check, list[Item]]:
        return {
            check: [item for item in items if _size(item) <= GLANCE_SIZE]
            for check, items in self.passing.items()
        }

    @cached_property
    def patience(self) -> tuple[float, float]:
        """The CPU seconds that a copy may take on a small input, and on a large one."""
        observed, cases = self.run.trial.observed, self.run.trial.sizes
        slowest = [0.0, 0.0]
        for key, got in observed.items():
            slowest[cases[key] > LARGE] = max(slowest[cases[key] > LARGE], got.seconds)
        return GRACE_SECONDS + SLOWDOWN * slowest[0], GRACE_SECONDS + SLOWDOWN * max(slowest)

    def glance(self, depth: int) -> dict[Check, list[Item]]:
        """A few small inputs from across each check, since most breakage shows at once."""
        return {
            check: items[:: max(1, len(items) // depth)][:depth]
            for check, items in self.small.items()
        }

    def prepare(self) -> None:
        """Work out once what each fork would, such as the answers that confirm a failure."""
        _ = self.patience, self.rounds
        always_wrong = self.run.of(lambda call: Observation(-1.0))
        list(failures(always_wrong, self.glance(1), mark=lambda check: None))

    def load(self, code: Mapping[Path, CodeType]) -> Callable[..., Any]:
        """Only in a fork. The files named in `code` are not read, and none is written."""
        sys.dont_write_bytecode = True
        for name in self.target.own.modules():
            del sys.modules[name]
        return self.target.load(code)

    def copy(self, function: Callable[..., Any]) -> Run:
        return self.run.of(partial(self._timed, function))

    def _timed(self, function: Callable[..., Any], call: Call) -> Observation:
        seconds = self.patience[call.size > LARGE]
        signal.signal(signal.SIGPROF, _interrupt)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            got = observe(function, call)
        finally:
            left, _ = signal.setitimer(signal.ITIMER_PROF, 0)
        overdue = not left and _Overdue.__name__ in got.detail
        return Observation(trouble=HANG, detail="gave no answer in time") if overdue else got


def failures(
    run: Run, inputs: Mapping[Check, list[Item]], mark: Callable[[str], None]
) -> Iterator[tuple[Check, Differs]]:
    for check, items in inputs.items():
        mark(check.id)
        if differs := first_failure(run.trial, check.demand, items).differs:
            yield check, differs


def _size(item: Item) -> int:
    return max(case.size for case in cases_of(item))


def _interrupt(number: int, frame: object) -> NoReturn:
    raise _Overdue
