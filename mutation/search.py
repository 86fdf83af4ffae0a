"""Search on for an input that tells a surviving mutant from the original."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import CodeType

import numpy as np

from ..engine.suite import Suite
from ..engine.trial import Trial
from ..model.case import LARGE, WEIGHTS, Case
from ..model.observation import Observation
from ..model.value import WHOLE, Bound, excess
from ..properties.checks import cases_of
from ..properties.laws.every_metric import with_value
from ..properties.scope import Scope
from .results import Gap
from .subject import Subject

MOST_ROWS = 5_000_000
MOST_LARGE_SIZES = 4
UNBOUNDED = 1e-6  # the relative difference that counts where no bound can be derived


def search_inputs(subject: Subject, sources: Iterable[str]) -> list[Case]:
    """Those of every check, allowed ones too; those of another seed; and the code's own numbers."""
    suite = subject.run.suite
    other = suite.reseeded()
    items = [item for check in subject.run.checks for item in subject.run.items(check)]
    items += [item for check in subject.passing for item in other.items(check)]
    cases = [cases_of(item)[-1] for item in items]
    cases = [case for case in cases if case.size <= LARGE]
    with np.errstate(all="ignore"):
        numbered = suite.fitted(_at_numbers(suite, _numbers(sources)))
    cases += [case for case in numbered if isinstance(case, Case)]
    unique = {case.key: case for case in cases if case.key not in subject.run.trial.abandoned}
    return sorted(unique.values(), key=lambda case: case.size)


def answers(
    subject: Subject, code: Mapping[Path, CodeType], cases: Sequence[Case]
) -> Iterator[Observation]:
    return map(subject.copy(subject.load(code)).trial.ask, cases)


def compare(
    subject: Subject,
    code: Mapping[Path, CodeType],
    cases: Sequence[Case],
    originals: Sequence[Observation],
) -> tuple[Gap | None, bool]:
    """The smallest input that tells them apart, and whether any message differed."""
    reworded = False
    for case, original, got in zip(cases, originals, answers(subject, code, cases), strict=True):
        if original.trouble:
            continue
        if _conduct(original) != _conduct(got) or _far(subject.run.trial, case, original, got):
            return Gap(case, subject.result.arguments, original, got), reworded
        reworded |= (original.raised, original.warned) != (got.raised, got.warned)
    return None, reworded


def _conduct(got: Observation) -> object:
    warned = {warning.lineage for warning in got.warned}
    return got.trouble, got.raised and got.raised.lineage, warned, got.changed_input


def _far(trial: Trial, case: Case, original: Observation, got: Observation) -> bool:
    if excess(got.value, original.value, Bound.of(np.finfo(float).tiny)) <= 1:
        return False
    bound = None
    if not trial.answers.reference(case).raised:
        bound = trial.answers.bound(case, trial.floats(case), trial.suite.float32)
    if bound is None:
        is_number = isinstance(original.value.get(WHOLE), float)
        bound = Bound({}, share=UNBOUNDED) if is_number else Bound({WHOLE: UNBOUNDED}, grows=True)
    return excess(got.value, original.value, bound * 2) > 1


def _numbers(sources: Iterable[str]) -> list[float]:
    constants = (n for s in sources for n in ast.walk(ast.parse(s)) if isinstance(n, ast.Constant))
    return sorted(
        {n.value for n in constants if isinstance(n.value, int | float) and n.value < 1e300}
    )


def _at_numbers(suite: Suite, numbers: Sequence[float]) -> Iterator[Case]:
    scope = Scope(suite, "search")
    sizes = [int(number) for number in numbers if number % 1 == 0 and 3 <= number <= MOST_ROWS]
    large = [size for size in sizes if size > LARGE][:MOST_LARGE_SIZES]
    for size in [*(size for size in sizes if size <= LARGE), *large]:
        yield from (scope.sample(size + step) for step in (-1, 0, 1))
    for value in [sign * number for number in numbers for sign in (1, -1)]:
        for case in (scope.sample(rows) for rows in (2, 3, 8)):
            weighted = case.but(sample_weight=np.ones(case.rows))
            yield from (with_value(case, name, 0, value) for name in case.arrays)
            yield with_value(weighted, WEIGHTS, 0, value)
            yield from (o.set(case, value) for o in suite.metric.options if o.continuous)
