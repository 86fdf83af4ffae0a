"""Search on for an input that tells a surviving mutant from the original."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ...engine.adapt.trial import Trial
from ...engine.code.call_graph import CallGraph
from ...engine.code.numbers import numbers_in
from ...engine.plan.suite import Suite
from ...engine.process.forks import Mark
from ...model.case import LARGE, WEIGHTS, Case
from ...model.errors import NotApplicable
from ...model.observation import Observation
from ...model.value import WHOLE, Bound, excess
from ...properties.checks import cases_of
from ...properties.laws.every_metric import with_value
from ...properties.scope import Scope
from ..results import Gap
from .copies import Copies, Edit, Loaded

MOST_ROWS = 5_000_000
MOST_LARGE_SIZES = 4
FRESH_INPUTS = 200
ROUNDING = 1e-12  # a relative difference that is not worth a bound
UNBOUNDED = 1e-6  # the one that counts where no bound can be derived


def searched(
    edit: Edit, inputs: Sequence[int], is_thorough: bool, copies: Copies, mark: Mark
) -> tuple[Gap | None, bool]:
    """Only in a fork. The smallest input that tells them apart, and whether any message differed.

    `inputs` are those of the passing checks that reach the mutant. The original's answers to these
    are known. To them come those of allowed checks, and the numbers that the mutant changes. A
    thorough search adds fresh inputs, and all the numbers in the code.
    """
    baseline, known = copies.baseline, copies.baseline.run.trial
    original = copies.load(None)
    numbers = _numbers(copies, original)
    # Each is called while its own modules are the imported ones, in case it imports when it runs.
    changed = _numbers(copies, copies.load(edit)) ^ numbers
    made_up = _made_up(known.suite, numbers if is_thorough else set(), changed, is_thorough)
    new = _distinct(known, chain(_unjudged(copies), made_up))
    ask = copies.trial(copies.load(None)).ask
    originals = {case.key: ask(case) for case in new if not _is_whole(known.observed.get(case.key))}
    old = (cases_of(baseline.inputs[index][2])[-1] for index in inputs)
    ask, is_reworded = copies.trial(copies.load(edit)).ask, False
    for case in _distinct(known, chain(old, new)):
        before = originals.get(case.key) or known.observed.get(case.key)
        if not before or not _is_whole(before) or before.trouble:
            continue
        got = ask(case)
        if _conduct(before) != _conduct(got) or _far(known, case, before, got):
            return copies.job.describe(baseline.run, case, before, got), is_reworded
        is_reworded |= (before.raised, before.warned) != (got.raised, got.warned)
    return None, is_reworded


def _is_whole(got: Observation | None) -> bool:
    return bool(got and (got.value or got.raised or got.trouble))


def _distinct(trial: Trial, cases: Iterator[Case]) -> list[Case]:
    """Without those on which the original may hang."""
    has_hung = any(got.trouble for got in trial.observed.values())
    unique = {c.key: c for c in cases if not (has_hung and c.key in trial.abandoned)}
    return sorted(unique.values(), key=lambda case: case.size)


def _conduct(got: Observation) -> object:
    warned = {warning.lineage for warning in got.warned}
    return got.trouble, got.raised and got.raised.lineage, warned, got.changed_input


def _far(trial: Trial, case: Case, original: Observation, got: Observation) -> bool:
    if excess(got.value, original.value, Bound({}, share=ROUNDING)) <= 1:
        return False
    bound = trial.oracle.bound(case, trial.floats(case), trial.suite.setting.float32)
    if bound and excess(got.value, original.value, bound * 2) <= 1:
        return False
    if bound and not trial.oracle.reference(case).raised:
        return True
    is_number = isinstance(original.value.get(WHOLE), float)
    bound = Bound({}, share=UNBOUNDED) if is_number else Bound({WHOLE: UNBOUNDED}, grows=True)
    return excess(got.value, original.value, bound * 2) > 1


def _numbers(copies: Copies, kernel: Loaded) -> set[float]:
    """As Python has folded them, so `2 ** 63` and `2 * 63` give different ones."""
    return set(numbers_in(CallGraph(copies.job.target.own, kernel)).values)


def _unjudged(copies: Copies) -> Iterator[Case]:
    run, passing = copies.baseline.run, copies.baseline.passing
    items = (item for check in run.checks if check not in passing for item in run.items(check))
    return (case for item in items if (case := cases_of(item)[-1]).size <= LARGE)


def _made_up(suite: Suite, numbers: set[float], changed: set[float], fresh: bool) -> Iterator[Case]:
    scope = suite.plan.scope("search")
    beside = {near for number in changed for near in (number - 1, number + 1, 2 * number)}
    with np.errstate(all="ignore"):
        cases = [
            *(
                scope.sample(max(2 + count % 11, suite.setting.classes or 0))
                for count in range(FRESH_INPUTS * fresh)
            ),
            *_of_sizes(scope, [*sorted(changed), *sorted(numbers - changed)]),
            *_with_values(suite, scope, sorted(numbers | changed | beside)),
        ]
    for case in cases:
        try:
            yield suite.fit(case)
        except NotApplicable:
            continue


def _of_sizes(scope: Scope, numbers: Sequence[float]) -> Iterator[Case]:
    sizes = [int(number) for number in numbers if number % 1 == 0 and 3 <= number <= MOST_ROWS]
    large = [size for size in sizes if size > LARGE][:MOST_LARGE_SIZES]
    for size in [*(size for size in sizes if size <= LARGE), *large]:
        yield from (scope.sample(size + step) for step in (-1, 0, 1))


def _with_values(suite: Suite, scope: Scope, numbers: Sequence[float]) -> Iterator[Case]:
    """In one cell, in every cell that held the same value, as a label does, and as an option."""
    samples = [replace(scope.sample(rows), recipe=None) for rows in (2, 3, 8)]
    for value in [sign * number for number in numbers for sign in (1, -1)]:
        for case in () if suite.metric.domain.own else samples:  # its values are the user's to say
            weighted = case.but(sample_weight=np.ones(case.rows))
            yield with_value(weighted, WEIGHTS, 0, value)
            yield from (o.set(case, value) for o in suite.metric.options if o.continuous)
            for name, column in case.arrays.items():
                if column.dtype == object:  # texts and ids hold no such numbers
                    continue
                yield with_value(case, name, 0, value)
                for end in (column.min(), column.max()):
                    yield case.but(**{name: np.where(column == end, value, column.astype(float))})
                    if column.dtype.kind == "i" and value % 1 == 0 and abs(value) < 2**63:
                        yield case.but(**{name: np.where(column == end, int(value), column)})
