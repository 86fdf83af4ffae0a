"""The run in which a kernel has passed its checks, and the inputs on which its copies are tried."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...engine.adapt.trial import Trial
from ...engine.code.trail import Lines
from ...engine.judges import first_failure, outcome_of
from ...engine.results import Result
from ...engine.run import Run
from ...model.case import LARGE, Case
from ...model.observation import Observation
from ...model.outcome import PASS, Differs
from ...properties.checks import Check, Item, cases_of

GLANCE_SIZE = 300
GLANCE_DEPTH = 4  # inputs of each check
FIRST_CATCHES = 30  # most mutants die on one of so many inputs
GRACE_SECONDS, SLOWDOWN = 1.0, 20


class Input(NamedTuple):
    """One input of one check, for a process that has neither."""

    name: str  # the same in every run
    check: str
    size: int
    lines: Lines  # that the original ran on it


@dataclass(frozen=True, eq=False)
class Baseline:
    run: Run
    result: Result

    @cached_property
    def passing(self) -> dict[Check, list[Item]]:
        """Only a check that passed on the original says anything by failing on a copy."""
        passed = {check.id for check in self.result.checks if check.status == PASS}
        return {check: self.run.items(check) for check in self.run.checks if check.id in passed}

    @cached_property
    def inputs(self) -> list[tuple[Input, Check, Item]]:
        """The likeliest to catch a mutant come first: one of each path, then of each check."""
        observed = self.run.trial.observed
        of_path, of_both = Counter[Lines](), Counter[tuple[str, Lines]]()
        ranked = []
        for check, items in self.passing.items():
            for item in _spread(items):
                cases = [case for case in cases_of(item) if case.key in observed]
                if not cases:
                    continue
                lines, size = _union([observed[case.key].trail for case in cases]), _size(item)
                of_path[lines] += 1
                of_both[check.id, lines] += 1
                tier = (size > GLANCE_SIZE) + (size > LARGE)
                rank = tier, of_both[check.id, lines], of_path[lines] > 1
                ranked.append(
                    (rank, (Input(_name(check, item), check.id, size, lines), check, item))
                )
        return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]

    @cached_property
    def small(self) -> dict[Check, list[Item]]:
        return {
            check: [item for item in items if _size(item) <= GLANCE_SIZE]
            for check, items in self.passing.items()
        }

    @cached_property
    def time_limits(self) -> tuple[float, float]:
        """The CPU seconds that a copy may take on a small input, and on a large one."""
        observed, cases = self.run.trial.observed, self.run.trial.sizes
        slowest = [0.0, 0.0]
        for key, got in observed.items():
            slowest[cases[key] > LARGE] = max(slowest[cases[key] > LARGE], got.seconds)
        return GRACE_SECONDS + SLOWDOWN * slowest[0], GRACE_SECONDS + SLOWDOWN * max(slowest)

    def glance(self, depth: int = GLANCE_DEPTH) -> dict[Check, list[Item]]:
        """A few small inputs from across each check, since most breakage shows at once."""
        return {
            check: items[:: max(1, len(items) // depth)][:depth]
            for check, items in self.small.items()
        }

    def prepare(self, many_will_fail: bool, with_defects: bool) -> None:
        """Work out once what each fork would, such as the answers that confirm a failure."""
        _ = self.time_limits
        glance = self.glance(GLANCE_DEPTH if many_will_fail and with_defects else 1)
        likely = [(check, item) for check, items in glance.items() for item in items]
        likely += [each[1:] for each in self.inputs[: FIRST_CATCHES * many_will_fail]]
        always_wrong = self.run.trial.of(lambda call: Observation(-1.0))
        for check, item in likely:
            outcome_of(always_wrong, check.demand, item)


def failures(
    trial: Trial, inputs: Mapping[Check, list[Item]], mark: Callable[[str], None]
) -> Iterator[tuple[Check, Differs]]:
    for check, items in inputs.items():
        mark(check.id)
        if differs := first_failure(trial, check.demand, items).differs:
            yield check, differs


def _spread(items: list[Item]) -> list[Item]:
    """From the middle, then the quarters, and so on, since neighbours are much alike."""
    places = sorted(range(len(items)), key=lambda place: -((place + 1) & -(place + 1)))
    return [items[place] for place in places]


def _union(paths: list[Lines]) -> Lines:
    first, last = paths[0], paths[-1]
    if first is last:
        return first
    return None if first is None or last is None else first | last


def _size(item: Item) -> int:
    return max(case.size for case in cases_of(item))


def _name(check: Check, item: Item) -> str:
    described = b"".join(map(_described, cases_of(item)))
    return f"{check.id} {hashlib.sha1(described).hexdigest()[:16]}"


def _described(case: Case) -> bytes:
    form, before, feeding = case.delivery
    return (
        case.digest
        + (form.__name__.encode() if form else b"")
        + (_described(before) if before else b"")
        + (repr(feeding).encode() if feeding else b"")
    )
