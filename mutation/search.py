"""Search on for an input that tells a surviving mutant from the original."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import CodeType

import numpy as np

from ..engine.suite import Suite
from ..engine.trial import Trial
from ..model.case import Case
from ..model.distance import excess
from ..model.observation import Observation
from ..properties.checks import Pair
from ..properties.laws.every_metric import with_value
from ..properties.scope import Scope
from .results import Gap
from .subject import SMALL, Subject

MOST_ROWS = 5_000_000
MOST_LARGE_SIZES = 4
UNBOUNDED = 1e-6  # the relative difference that counts where no bound can be derived


def search_inputs(subject: Subject, sources: Iterable[str]) -> list[Case]:
    """Those of every check, allowed ones too; those of another seed; and the code's own numbers."""
    suite = subject.run.suite
    other = Suite(suite.metric, replace(suite.options, seed=suite.options.seed + 1), suite.takes)
    items = [item for check in subject.run.checks for item in subject.run.items(check)]
    items += [item for check in subject.passing for item in other.cases(check)]
    cases = [item.twin if isinstance(item, Pair) else item for item in items]
    cases = [case for case in cases if case.size <= SMALL]
    with np.errstate(all="ignore"):
        numbered = suite.fitted(_at_numbers(Scope(suite, "search"), _numbers(sources)), "")
    cases += [case for case in numbered if isinstance(case, Case)]
    unique = {case.key: case for case in cases if case.key not in subject.run.trial.abandoned}
    return sorted(unique.values(), key=lambda case: case.size)


def answers(
    subject: Subject, code: Mapping[Path, CodeType], cases: Sequence[Case]
) -> Iterator[Observation]:
    run = subject.copy(subject.load(code))
    for case in cases:
        got = run.candidate(case)
        yield got._replace(value=run.trial.view(got.value))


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
    if excess(got.value, original.value, np.finfo(float).tiny) <= 1:
        return False
    bound = None
    if not trial.answers.reference(case).raised:
        bound = trial.answers.bound(case, trial.floats(case))
    if bound is None:
        bound = UNBOUNDED * (abs(original.value) if isinstance(original.value, float) else 1)
    # An answer that is not finite is not close to itself, so it is compared as text.
    return excess(got.value, original.value, 2 * bound) > 1 and repr(got.value) != repr(
        original.value
    )


def _numbers(sources: Iterable[str]) -> list[float]:
    constants = (n for s in sources for n in ast.walk(ast.parse(s)) if isinstance(n, ast.Constant))
    return sorted(
        {n.value for n in constants if isinstance(n.value, int | float) and n.value < 1e300}
    )


def _at_numbers(scope: Scope, numbers: Sequence[float]) -> Iterator[Case]:
    sizes = [int(number) for number in numbers if number % 1 == 0 and 3 <= number <= MOST_ROWS]
    large = [size for size in sizes if size > SMALL][:MOST_LARGE_SIZES]
    for size in [*(size for size in sizes if size <= SMALL), *large]:
        yield from (scope.sample(size + step) for step in (-1, 0, 1))
    for value in [sign * number for number in numbers for sign in (1, -1)]:
        for case in (scope.sample(rows) for rows in (2, 3, 8)):
            weighted = case.but(sample_weight=np.ones(len(case.y_true)))
            yield from (with_value(case, name, 0, value) for name in case.arrays)
            yield with_value(weighted, "sample_weight", 0, value)
            if "power" in case.keywords:
                yield case.but(power=value)
