"""Turn a difference into a failure that a person can act on."""

from collections.abc import Sequence
from dataclasses import replace

from ..model.outcome import Differs
from ..properties.checks import Check, Item
from .causes import likely_cause
from .pasted.regression import Import, regression_test
from .results import Failure
from .shrink import shrunk
from .trial import Trial

EXACT_ENOUGH = 200  # a larger input is not worth exact arithmetic just to show the value


def explained(
    trial: Trial, check: Check, differs: Differs, items: Sequence[Item], subject: Import
) -> Failure:
    smallest = replace(shrunk(trial, check.demand, differs), refusal=differs.refusal)
    answers, case = trial.answers, smallest.case
    reference = answers.reference(case)
    is_valid = not (case.says or reference.raised or reference.trouble)
    has_value = smallest.bound is not None or (is_valid and case.size <= EXACT_ENOUGH)
    failure = replace(
        Failure(**vars(smallest)),
        reference=reference,
        label=answers.oracle.reference.label,
        exact=answers.exact(case) if has_value and not smallest.expected else None,
        probe=answers.probe(case),
        cause=likely_cause(trial, smallest, items),
    )
    return replace(failure, test=regression_test(check.id, failure, trial.adapter, subject))
