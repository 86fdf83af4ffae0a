"""The calls to the reference that a function cannot take over, though it may pass its checks."""

from collections.abc import Iterator, Mapping, Sequence
from inspect import Parameter
from itertools import islice

from ...model.case import Case
from ...model.errors import OutsideContract
from ...model.outcome import Demand, Differs
from ...model.value import Bound, excess
from ...properties.checks import Check, Item, cases_of
from ...properties.needs import FirstTry
from ..results import Lacks, Takes
from .column_names import column_keywords, renamed
from .parameters import NAMED, POSITIONAL
from .result_types import lost_traits
from .signature import Prober
from .trial import Trial

Items = Mapping[Check, Sequence[Item]]
FURTHER_CALLS, FEW_CELLS = 8, 100
ROUGHLY = Bound.of(1e-9) + Bound({}, share=1e-3)


def lacking_keywords(trial: Trial, prober: Prober) -> tuple[str, ...]:
    takes = takes_of(trial, prober)
    return tuple(name for name in trial.oracle.parameters() if not takes.has(name))


def lacks_of(trial: Trial, prober: Prober, checks: Items) -> Lacks:
    has_default, plan = trial.oracle.parameters(), trial.suite.plan
    tried = {need.name: got for need, got in plan.known.items() if isinstance(need, FirstTry)}
    skips = (planned.skip for planned in plan.planned.values())
    unasked = {skip.kind_of_input for skip in skips if isinstance(skip, OutsideContract)}
    return Lacks(
        (*lacking_keywords(trial, prober), *trial.oracle.passed_on),
        tuple(sorted(name for name in trial.adapter.required if has_default.get(name))),
        tuple(name for name, outcome in tried.items() if isinstance(outcome, Differs)),
        tuple(check.id for check in checks if _refuses_some(trial, check)),
        tuple(sorted(unasked - {"", *tried})),
        errors=tuple(sorted(set(_other_errors(trial, checks)))),
        renamed=tuple(renamed(prober, trial.adapter)),
    )


def with_further_calls(lacks: Lacks, trial: Trial, prober: Prober, checks: Items) -> Lacks:
    """What no check asks: a keyword left out, columns by name, and the result's type."""
    oracle, adapter = trial.oracle, trial.adapter
    answered = (case for case in prober.all_answered(adapter) if oracle.reference(case).value)
    cases = list(islice(answered, FURTHER_CALLS))
    optional = (name for name in trial.suite.setting.claims.names if oracle.parameters().get(name))
    required = {n for n in optional if any(_differs(trial, case.without(n)) for case in cases)}
    traits = [trait for case in cases for trait in _lost_traits(trial, case)]
    return lacks._replace(
        misread=dict(sorted(_misread(trial, prober, checks), key=lambda each: each[1])),
        required=tuple(sorted({*lacks.required, *required})),
        traits=tuple(dict.fromkeys(traits)),
    )


def _lost_traits(trial: Trial, case: Case) -> Iterator[str]:
    if old := trial.oracle.traits(case):
        new = trial.send(trial.adapter.call(case)._replace(for_traits=True)).result
        yield from lost_traits(old, new) if new else ["type, which could not be read"]


def _differs(trial: Trial, case: Case) -> bool:
    right = trial.oracle.reference(case).value
    return bool(right) and excess(trial.ask(case).value, right, ROUGHLY) > 1


def _misread(trial: Trial, prober: Prober, checks: Items) -> Iterator[tuple[str, int]]:
    """Each column, and its place, from which on a call that names them gets another result."""
    names = column_keywords(prober, trial.adapter)
    for case in (case for items in checks.values() for case in _largest_small(trial, items)):
        call, placed = trial.adapter.call(case), trial.observed[case.key]
        for first in reversed(range(len(call.arguments))):
            if first >= len(names) or not names[first]:
                break
            named = dict(zip(names[first:], call.arguments[first:], strict=False))
            by_name = call._replace(
                arguments=call.arguments[:first], keywords={**named, **call.keywords}
            )
            got = trial.oracle.read(trial.send(by_name))
            is_apart = placed.value and excess(got.value, placed.value, ROUGHLY) > 1
            if is_apart or bool(got.raised) != bool(placed.raised):
                yield names[first], first


def _largest_small(trial: Trial, items: Sequence[Item]) -> list[Case]:
    """Of those that were tried. On the smallest, many mistakes give the right value."""
    small = (case for item in items for case in cases_of(item) if case.size <= FEW_CELLS)
    tried = (case for case in small if not case.delivery.before and case.key in trial.observed)
    return sorted(tried, key=lambda case: case.size)[-2:]


def _other_errors(trial: Trial, checks: Items) -> Iterator[str]:
    """scikit-learn's classes have a check of their own."""
    refusals = (
        c for c in checks if c.demand is Demand.REFUSED and not trial.oracle.has_a_definition
    )
    items = (item for check in refusals for item in checks[check])
    for case in (case for item in items for case in cases_of(item)):
        got = trial.observed.get(case.key)
        theirs = got and got.raised and trial.oracle.reference(case).raised
        if got and got.raised and theirs and theirs.is_deliberate:
            yield from {theirs.lineage[0]}.difference(got.raised.lineage)


def takes_of(trial: Trial, prober: Prober) -> Takes:
    parameters = prober.parameters.values()
    kinds = {parameter.kind for parameter in parameters}
    count = sum(parameter.kind in POSITIONAL for parameter in parameters)
    named = tuple(parameter.name for parameter in parameters if parameter.kind in NAMED)
    is_known = prober.signature is not None
    return Takes(
        count if is_known and Parameter.VAR_POSITIONAL not in kinds else None,
        named if is_known and Parameter.VAR_KEYWORD not in kinds else None,
        _refused(trial, prober),
        {
            p.name: place if p.kind in POSITIONAL else None
            for place, p in enumerate(parameters)
            if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        },
    )


def _refused(trial: Trial, prober: Prober) -> dict[str, object]:
    """Of the metric's keywords. An argument that goes by position may have such a name too."""
    adapter, metric = trial.adapter, prober.metric
    by_position = {*prober.parameters}.difference(prober.named()) | {adapter.third}
    taken = {
        *adapter.by_name,
        *prober.constants,
        *by_position.intersection(prober.parameters),
    }
    defaults = dict.fromkeys(metric.columns) | {each.name: each.default for each in metric.options}
    return {name: defaults[name] for name in metric.keywords if name not in taken}


def refused_by(trial: Trial, check: Check) -> list[Case]:
    """The inputs that the function refused, of a check that lets it."""
    items = trial.suite.items(check) if check.demand is Demand.RIGHT_IF_ANSWERED else ()
    cases = (case for item in items for case in cases_of(item))
    return [case for case in cases if (got := trial.observed.get(case.key)) and got.raised]


def _refuses_some(trial: Trial, check: Check) -> bool:
    refused = refused_by(trial, check)
    return any(not trial.oracle.reference(case, as_given=True).raised for case in refused)


def unjudged_keywords(trial: Trial, prober: Prober) -> list[str]:
    """Those that the function accepts, and whose effect no check has seen."""
    adapter, metric, takes = trial.adapter, trial.suite.metric, takes_of(trial, prober)
    inert = {option.name for option in metric.options if option.not_judged}
    untried = adapter.takes - (trial.keywords - inert) - trial.wide_keywords
    unknown = trial.oracle.parameters().keys() - {*metric.keywords, *adapter.options.with_}
    foreign = {*prober.foreign_keywords(adapter), *filter(takes.has, unknown)}
    return sorted({*untried, *foreign.difference(takes.refused)})
