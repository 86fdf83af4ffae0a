"""A user's own conventions: where one may be stated, and which inputs it holds on."""

import math
from collections.abc import Iterable

from ...model.case import Case
from ...model.errors import CannotRun, NotApplicable, refuse_unknown
from ...model.outcome import Demand
from ...model.value import WHOLE, has_nan
from ...properties.check_ids import BORROWING, EXCEPTION_TYPE
from ...properties.checks import Check, Item, cases_of
from ..against.checks import NO_NUMBER, REFUSED_INPUT
from .expectations import number_in
from .situations import has_no_value, owners, owners_of_a_part
from .suite import Suite

YOUR_CONVENTIONS = Check(
    "degenerate.your_conventions",
    "What you expect holds wherever another check's input is in the same situation.",
    lambda scope: (),
    Demand.SAME_CONVENTION,
)
# The judges of these look expectations up, or ask nothing that an expectation changes.
UNAFFECTED = {
    *(Demand.SAME_CONVENTION, Demand.AS_THE_REFERENCE, Demand.AS_THE_EXAMPLE, Demand.REFUSED),
    *(Demand.REFUSED_WITH_VALUE_ERROR, Demand.REFUSED_WITH_SENTENCE, Demand.REFUSED_WITH_CAUSE),
    *(Demand.UNTOUCHED, Demand.FINISHES, Demand.SAME_PARAMETERS),
}
# These may be refused, or come from other checks, even from one that fails.
NOT_BINDING = {
    *(Demand.RIGHT_IF_ANSWERED, Demand.RIGHT_IF_FINITE, Demand.IS_NUMBER, Demand.PARITY),
    *(Demand.SILENT, Demand.SAME_WARNING, Demand.SOME_WARNING),
}


def refuse_unsound(suite: Suite, check_id: str, expected: str) -> None:
    """An expectation must never stand in for a right value."""
    if suite.options.against and check_id in (NO_NUMBER.id, REFUSED_INPUT.id):
        return
    if not (check := next((check for check in suite.checks if check.id == check_id), None)):
        if any(check.id == check_id for check in suite.metric.checks):
            raise CannotRun(
                f"{check_id} runs only with --strict, so nothing can be expected of it."
            )
        if any(check.matches(check_id) for check in suite.checks):
            raise CannotRun(f"An expectation names one check by its id, and {check_id} is not one.")
        refuse_unknown([check_id], [check.id for check in suite.checks], "check in expect:")
    elif why := _objection(suite, check, expected):
        raise CannotRun(f"Cannot expect {expected} of {check_id}: {why}.")


def _objection(suite: Suite, check: Check, expected: str) -> str:
    if check.id in BORROWING:
        return "it follows what is expected of the other checks, so name one of those"
    if check.id == EXCEPTION_TYPE:
        return "" if number_in(expected) is None else "it takes the name of an exception"
    if check.demand is Demand.REFUSED:
        return ""
    if check.group in ("errors", "warnings"):
        return "it is about a message, and not about a result. Use an allowance"
    if check.demand is Demand.SAME_CONVENTION:
        cases = [cases_of(item)[-1] for item in suite.plan.of(check).items]
        open_cases = [case for case in cases if has_no_value(suite, case)]
        if open_cases or not cases:
            return next(
                filter(None, (number_objection(suite, c, expected) for c in open_cases)), ""
            )
    return "its inputs have a right value. To deviate from that on purpose, use an allowance"


def number_objection(suite: Suite, case: Case, expected: str) -> str:
    """In a result of several parts, a number stands for the cells that the reference leaves NaN."""
    value = suite.oracle.reference(case).value
    if number_in(expected) is None or isinstance(value.get(WHOLE), float) or has_nan(value):
        return ""
    return (
        "the result has several parts, and some have a right value. If an option of the "
        "reference gives your convention, name it with --option NAME=VALUE"
    )


def expects_any(suite: Suite, demand: Demand) -> bool:
    expect = suite.options.expect
    return bool(expect) and any(c.demand is demand and c.id in expect for c in suite.checks)


def expected_on(suite: Suite, case: Case, demand: Demand) -> str:
    """What the user expects where `demand` asks for the reference's convention, or a refusal."""
    if not expects_any(suite, demand):
        return ""
    if demand is Demand.SAME_CONVENTION and not has_no_value(suite, case):
        return ""
    found = {suite.options.expect.get(check, "") for check in owners(suite, case, demand)}
    if not found and demand is Demand.SAME_CONVENTION:
        of_parts = (suite.options.expect.get(check, "") for check in owners_of_a_part(suite, case))
        found = {each for each in of_parts if each and _carries_over(each)}
    if len(found) > 1:
        raise NotApplicable("it falls under two conventions that differ")
    return found.pop() if found else ""


def _carries_over(expected: str) -> bool:
    """An error or a NaN in one column is that of the average too."""
    number = number_in(expected)
    return number is None or math.isnan(number)


def is_left_to_a_convention(suite: Suite, demand: Demand, item: Item) -> bool:
    """The reference's value and warning are not asked for where the user expects something else."""
    return demand not in UNAFFECTED and any(_is_expected(suite, case) for case in cases_of(item))


def met_by(suite: Suite, checks: Iterable[Check]) -> list[Item]:
    """The inputs of these checks on which the user expects something in place of a value."""
    cases = {
        case.key: case
        for check in checks
        if check.demand is Demand.SAME_CONVENTION or check.demand not in UNAFFECTED
        if check.demand not in NOT_BINDING
        for item in suite.items(check)
        for case in cases_of(item)
        if _is_expected(suite, case)
    }
    return list(cases.values())


def _is_expected(suite: Suite, case: Case) -> bool:
    try:
        return bool(expected_on(suite, case, Demand.SAME_CONVENTION))
    except NotApplicable:
        return True
