"""Choose the vectors: some for each wrong formula, a few long ones, then of each check in turn."""

import math
import random
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, starmap, zip_longest
from typing import TypeVar

from msgspec.structs import replace

from ..engine.answering.oracle import CANNOT_TELL, Oracle
from ..engine.options import Options
from ..engine.plan.suite import Suite
from ..model.case import Case
from ..model.errors import NotApplicable
from ..model.outcome import Demand
from ..model.value import Bound, Value, excess, flattened, has_nan
from ..properties import wrong
from ..properties.checks import Check, cases_of
from ..properties.laws.enlarged import can_grow, repeated
from ..properties.setting import Interface
from .answers import Answered, answered, can_be_written
from .model import Vector, line_of

DEMANDS = (
    *(Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT, Demand.RIGHT_WITH_WEIGHTS_TOO, Demand.OBEYS),
    *(Demand.NO_WORSE, Demand.TO_THE_DIGIT, Demand.SAME_CONVENTION, Demand.REFUSED),
)
A_CHECK, A_FORMULA = 24, 2
LONG = (1100, 70_000, 250_000)  # rows: past a usual block, 16 bits, and a 32-bit count of pairs
A_LENGTH, FEWEST_ROWS = 2, 6
USUAL_SIZE = 8  # cells. A smaller input shows little, and a larger one crowds others out
MARGIN = 4  # times the tolerance, so that no rounding lets a wrong formula through
T = TypeVar("T")
Planned = Sequence[tuple[Suite, Check, Sequence[Case]]]


def chosen(oracle: Oracle, options: Options, most_bytes: int) -> list[Vector]:
    """The plainest calls come first, since many a port takes no weights and no minor option."""
    main = frozenset(option.name for option in oracle.metric.options if option.everywhere)
    suites = Suite(oracle, options, Interface(main)), Suite(oracle, options)
    planned = [(suite, check, _cases(suite, check)) for suite in suites for check in suite.checks]
    in_turn = _in_turn(starmap(_of_check, planned))
    long = [each for suite in suites for each in _long(suite)]
    pool = sorted([*in_turn, *long], key=_plainness)
    wanted = chain(_exposing(oracle, pool, planned), (each.vector for each in (*long, *in_turn)))
    return sorted(_as_many_as_fit(wanted, most_bytes), key=lambda vector: vector.id)


def _cases(suite: Suite, check: Check) -> list[Case]:
    items = suite.items(check) if check.demand in DEMANDS else []
    cases = [case for item in items for case in cases_of(item) if can_be_written(suite, case)]
    chance = random.Random(suite.options.seed).random
    cases.sort(key=lambda case: abs(math.log((1 + case.size) / USUAL_SIZE)) + 2 * chance())
    by_options = defaultdict(list)  # each value of an option may have a path of its own
    for case in cases:
        by_options[repr(case.options)].append(case)
    return _in_turn(by_options.values())


def _in_turn(lists: Iterable[Sequence[T]]) -> list[T]:
    return [each for turn in zip_longest(*lists) for each in turn if each is not None]


def _of_check(suite: Suite, check: Check, cases: Sequence[Case]) -> list[Answered]:
    return list(islice(_answered(suite, check, ((c, None) for c in cases)), A_CHECK))


def _long(suite: Suite) -> Iterator[Answered]:
    """Ordinary inputs, with and without the columns that a call may add, repeated."""
    if not suite.metric.domain.has_rows:
        return
    for group in ("values", "weights"):
        checks = (c for c in suite.checks if c.group == group and c.demand is Demand.RIGHT_VALUE)
        for check in islice(checks, 1):
            cases = [c for c in _cases(suite, check) if can_grow(c) and _is_even(c)]
            for turn, rows in enumerate(LONG):
                pairs = ((c, repeated(c, -(-rows // c.rows) * c.rows)) for c in cases[turn::3])
                # One that has to be made valid again is no mere repeat.
                fitting = (p for p in pairs if [c.key for c in suite.fitted(p[1:])] == [p[1].key])  # type: ignore[union-attr]
                yield from islice(_answered(suite, check, islice(fitting, 4 * A_LENGTH)), A_LENGTH)


def _is_even(case: Case) -> bool:
    return case.rows >= FEWEST_ROWS and {*map(len, case.arrays.values())} == {case.rows}


def _answered(
    suite: Suite, check: Check, cases: Iterable[tuple[Case, Case | None]]
) -> Iterator[Answered]:
    for small, large in cases:
        with suppress(NotApplicable):
            yield answered(suite, check, small, large)


def _plainness(each: Answered) -> tuple[int, ...]:
    vector = each.vector
    is_of_numbers = "text" not in vector.types.values()
    return len(vector.inputs), len(vector.options), not is_of_numbers, each.case.size


def _exposing(oracle: Oracle, pool: Sequence[Answered], planned: Planned) -> Iterator[Vector]:
    for cause, formula in wrong.listed(oracle.metric.wrong):
        for candidates in (pool, _further(oracle, formula, planned)):
            failed = (each.vector for each in candidates if _fails(oracle, formula, each))
            if found := list(islice(failed, A_FORMULA)):
                yield from (replace(vector, exposes=cause.text) for vector in found)
                break


def _further(oracle: Oracle, formula: wrong.Formula, planned: Planned) -> Iterator[Answered]:
    """Of all the inputs, those on which this formula has another result. Answers are costly."""
    for suite, check, cases in planned:
        for case in cases if check.demand is not Demand.REFUSED else ():
            got = _result(oracle, formula, case)
            if got and excess(got, _result(oracle, lambda right, c: right(c), case), Bound({})):
                yield from _answered(suite, check, [(case, None)])


def _fails(oracle: Oracle, formula: wrong.Formula, each: Answered) -> bool:
    is_valued = not (each.vector.refused or each.vector.convention)
    got = _result(oracle, formula, each.case) if is_valued else {}
    return bool(got) and excess(got, each.right, each.bound) > MARGIN


def _result(oracle: Oracle, formula: wrong.Formula, case: Case) -> Value:
    """Empty if it has none."""
    with suppress(*CANNOT_TELL), warnings.catch_warnings(action="ignore"):
        got = flattened(formula(oracle.right, oracle.spec.read(case)))
        return {} if has_nan(got) else got
    return {}


def _as_many_as_fit(vectors: Iterable[Vector], most_bytes: int) -> Iterator[Vector]:
    calls = set()
    for vector in vectors:
        call, size = vector.id.rpartition(".")[2], len(line_of(vector)) + len(",\n")
        if call not in calls and size <= most_bytes:
            calls.add(call)
            most_bytes -= size
            yield vector
