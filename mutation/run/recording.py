"""Choose the few calls that the certificate records, to cover all that the kernel does."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...engine.adapt.trial import Trial
from ...engine.storage.recorded import Record, record_of
from ...model.case import Case
from ...model.errors import NotApplicable
from ...model.value import Bound, cells
from ...properties import forms
from ...properties.checks import cases_of
from ...properties.generator import steps
from .baseline import Baseline

MOST_SMALL, MOST_LARGE, FIRST = 32, 6, 3  # calls. The first few are taken whatever they cover
LARGEST_INPUT, LARGEST_RESULT, ALL_RESULTS = 60, 1000, 4000  # numbers
TELLING_ROWS = 6  # fewer give the same result for many a formula


class _Call(NamedTuple):
    case: Case
    check: str
    lines: Iterable[Hashable]
    weight: int  # the numbers in its result


def chosen_calls(baseline: Baseline) -> list[Record]:
    """None holds the user's own data, since the certificate is committed."""
    run, small, large = baseline.run, list[_Call](), list[_Call]()
    for check, items in baseline.passing.items():
        for case in (case for item in items for case in cases_of(item)):
            form, before, feeding = case.delivery
            got = run.trial.observed.get(case.key)
            if not got or not (got.value or got.raised) or run.is_the_users(case):
                continue
            weight = len(got.value) + cells(got.value)
            if (
                form in (None, forms.as_list)
                and not (before or feeding)
                and weight <= LARGEST_RESULT
            ):
                found = _Call(case, check.id, got.trail or (), weight)
                if case.size <= LARGEST_INPUT:
                    small.append(found)
                elif _few_rows_of(case) and got.value:
                    large.append(found)
    small.sort(key=lambda each: (not each.weight, each.case.rows < TELLING_ROWS))
    large.sort(key=lambda each: _few_rows_of(each.case) < TELLING_ROWS)
    return [*_covering(run.trial, small, MOST_SMALL), *_covering(run.trial, large, MOST_LARGE)]


def _covering(trial: Trial, calls: list[_Call], most: int) -> Iterator[Record]:
    """New lines count first, then new options and types, and then other checks."""
    marks: list[Callable[[_Call], Iterable[Hashable]]] = [
        lambda each: [each.case.key] * any(each is first for first in calls[:FIRST]),
        lambda each: each.lines,
        lambda each: [(name, values.ndim) for name, values in each.case.outline.items()],
        lambda each: each.case.options.keys(),
        lambda each: [(n, v) for n, v in each.case.options.items() if isinstance(v, str | None)],
        lambda each: [(name, values.dtype.kind) for name, values in each.case.outline.items()],
        lambda each: [each.check],
    ]
    covered, room = set[Hashable](), ALL_RESULTS
    for mark in marks:
        for each in calls:
            if most and each.weight <= room and not covered.issuperset(mark(each)):
                with suppress(NotApplicable, TypeError):
                    yield _record(trial, each.case)
                    covered.update(*(other(each) for other in marks))
                    most, room = most - 1, room - each.weight


def _few_rows_of(case: Case) -> int:
    """How many rows a large input repeats, or 0 if it is made in another way."""
    first, *others = case.recipe.steps if case.recipe else (None,)
    if not first or others or first.function is not steps.repeated:
        return 0
    lengths = {len(values) for values, _ in first.settings["columns"].values()}
    return lengths.pop() if len(lengths) == 1 else 0


def _record(trial: Trial, case: Case) -> Record:
    got, oracle = trial.observed[case.key], trial.oracle
    bound = oracle.widened(trial.bound(case), case, got.value) if got.value else Bound({})
    bound *= 2  # each of two right results may be off by the bound
    if case.size <= LARGEST_INPUT or not case.recipe:
        return record_of(trial.adapter.call(case), bound)
    few = case.following(case.recipe.starting_with(rows=_few_rows_of(case)))
    rows = len(trial.adapter.call(case).arrays[0])
    return record_of(trial.adapter.call(few), bound) | {"rows": rows}
