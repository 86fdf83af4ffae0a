"""Judge a candidate on the user's own predictions, whole and by group."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..model.case import Case
from ..model.errors import CannotRun
from ..properties.checks import Check
from .judges import refused, right_value, same_convention
from .results import Failure
from .suite import Suite
from .trial import Trial


@dataclass(frozen=True)
class Data:
    name: str
    whole: Case
    groups: Mapping[str, Case]


def _as_scikit_learn(trial: Trial, case: Case) -> Failure | None:
    judge = refused if trial.answers.reference(case).raised else right_value
    return judge(trial, case)


YOUR_DATA = Check(
    "values.your_data",
    "The value is right on your own data, whole and in each group.",
    lambda scope: (),
    _as_scikit_learn,
)


def data_cases(trial: Trial, data: Data) -> list[tuple[str, str, Case]]:
    """The check, the origin and the input of each comparison. What cannot be judged is an error."""
    suite, found = trial.suite, []
    parts = {f"{data.name}, group {group!r}": case for group, case in data.groups.items()}
    for origin, given in {data.name: data.whole, **parts}.items():
        fitted = suite.fitted([given], YOUR_DATA.id)
        if not fitted or not isinstance(case := fitted[0], Case):
            raise CannotRun(f"Cannot use {origin}: {suite.left_out[YOUR_DATA.id]}.")
        raised = suite.answers.reference(case).raised
        if raised and given is data.whole:
            raise CannotRun(
                f"scikit-learn refuses {origin}, so there is nothing to compare: {raised}"
            )
        if not raised and suite.answers.bound(case, trial.floats(case)) is None:
            raise CannotRun(
                f"Cannot judge {origin}: the terms of the formula overflow or underflow."
            )
        found.append((_check_for(suite, case), origin, case))
    return found


def _check_for(suite: Suite, case: Case) -> str:
    """A group with one class falls under that convention, so that one allowance covers both."""
    if suite.metric.binary and len(np.unique(case.y_true[case.weights != 0])) == 1:
        for check in (check for check in suite.checks if check.judge is same_convention):
            outcomes = {
                _outcome(suite, item) for item in suite.cases(check) if isinstance(item, Case)
            }
            if _outcome(suite, case) in outcomes:
                return check.id
    return YOUR_DATA.id


def _outcome(suite: Suite, case: Case) -> str:
    reference = suite.answers.reference(case)
    value = round(reference.value, 9) if isinstance(reference.value, float) else reference.value
    return repr((value, reference.raised))
