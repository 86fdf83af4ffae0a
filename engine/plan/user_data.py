"""Judge a function on the user's own predictions, whole and by group."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ...model.case import Case
from ...model.errors import CannotRun, NotApplicable
from ...model.outcome import Demand
from ...model.value import each_number
from ...properties.check_ids import BORROWING, OF_YOUR_DATA
from ...properties.checks import Check
from ..adapt.trial import Trial
from . import contracts
from .situations import has_no_value, owners
from .suite import Suite


@dataclass(frozen=True)
class Data:
    name: str
    whole: Case
    groups: Mapping[str, Case]


YOUR_DATA = Check(
    OF_YOUR_DATA,
    "The value is right on your own data, whole and in each group.",
    lambda scope: (),
    Demand.AS_THE_REFERENCE,
)


def data_cases(trial: Trial, data: Data) -> Iterator[tuple[str, str, Case]]:
    """The check, the origin and the input of each comparison. What cannot be judged is an error."""
    suite, label = trial.suite, trial.oracle.label
    parts = {f"{data.name}, group {group!r}": case for group, case in data.groups.items()}
    for origin, given in {data.name: data.whole, **parts}.items():
        try:
            case = suite.fit(given, is_the_users=True)
        except NotApplicable as why:
            raise CannotRun(f"Cannot use {origin}: {why}.{_remedy(suite, given)}") from None
        reference = suite.oracle.reference(case)
        if reference.trouble:
            raise CannotRun(f"Cannot use {origin}: {label} {reference.detail}.")
        raised = reference.raised
        if raised and given is data.whole:
            raise CannotRun(f"{label} refuses {origin}, so there is nothing to compare: {raised}")
        if not raised and suite.oracle.magnitude(case, trial.floats(case)) is None:
            raise CannotRun(
                f"Cannot judge {origin}: the terms of the formula overflow or underflow."
            )
        yield _check_for(suite, case), origin, case


def _remedy(suite: Suite, case: Case) -> str:
    try:
        contracts.refuse_case(case, suite.metric, suite.options)
    except NotApplicable:
        return (
            " The kernel contract is for float64 and int64 arrays, with labels from 0. Save the "
            "data so, or pass --contract drop-in."
        )
    return ""


def _check_for(suite: Suite, case: Case) -> str:
    """A group that has no value falls under that convention, so one allowance covers both."""
    if has_no_value(suite, case):
        for owner in owners(suite, case, Demand.SAME_CONVENTION) if suite.options.expect else ():
            if owner in suite.options.expect:
                return owner
        for check in suite.checks:
            if check.demand is Demand.SAME_CONVENTION and check.id not in BORROWING:
                outcomes = {_outcome(suite, c) for c in suite.items(check) if isinstance(c, Case)}
                if _outcome(suite, case) in outcomes:
                    return check.id
    return YOUR_DATA.id


def _outcome(suite: Suite, case: Case) -> str:
    reference = suite.oracle.reference(case)
    return repr(
        (each_number(reference.value, lambda number: np.round(number, 9)), reference.raised)
    )
