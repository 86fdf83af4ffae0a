"""The calls to the reference that a function cannot take over, though it may pass its checks."""

from inspect import Parameter

from ..model.outcome import Demand, Differs
from ..properties.checks import Check, cases_of
from .results import Lacks, Takes
from .signature import NAMED, POSITIONAL, Interview
from .trial import Trial


def lacking_keywords(trial: Trial, interview: Interview) -> tuple[str, ...]:
    takes = takes_of(trial, interview)
    return tuple(name for name in trial.answers.parameters() if not takes.has(name))


def lacks_of(trial: Trial, interview: Interview, checks: list[Check]) -> Lacks:
    has_default, tried = trial.answers.parameters(), trial.suite.profile.tried
    return Lacks(
        lacking_keywords(trial, interview),
        tuple(sorted(name for name in trial.adapter.required if has_default.get(name))),
        tuple(name for name, outcome in tried.items() if isinstance(outcome, Differs)),
        tuple(check.id for check in checks if _refuses_some(trial, check)),
        tuple(sorted(trial.suite.unasked - tried.keys())),
    )


def takes_of(trial: Trial, interview: Interview) -> Takes:
    parameters = interview.parameters.values()
    kinds = {parameter.kind for parameter in parameters}
    count = sum(parameter.kind in POSITIONAL for parameter in parameters)
    named = tuple(parameter.name for parameter in parameters if parameter.kind in NAMED)
    is_known = interview.signature is not None
    return Takes(
        count if is_known and Parameter.VAR_POSITIONAL not in kinds else None,
        named if is_known and Parameter.VAR_KEYWORD not in kinds else None,
        _refused(trial, interview),
    )


def _refused(trial: Trial, interview: Interview) -> dict[str, object]:
    """Of the metric's keywords. An argument that goes by position may have such a name too."""
    adapter, metric = trial.adapter, interview.metric
    by_position = {*interview.parameters}.difference(interview.named()) | {adapter.third}
    taken = {
        *adapter.by_name,
        *interview.constants,
        *by_position.intersection(interview.parameters),
    }
    defaults = dict.fromkeys(metric.columns) | {each.name: each.default for each in metric.options}
    return {name: defaults[name] for name in metric.keywords if name not in taken}


def _refuses_some(trial: Trial, check: Check) -> bool:
    if check.demand is not Demand.RIGHT_IF_ANSWERED:
        return False
    cases = (case for item in trial.suite.items(check) for case in cases_of(item))
    refused = (case for case in cases if (got := trial.observed.get(case.key)) and got.raised)
    return any(not trial.answers.reference(case, as_given=True).raised for case in refused)
