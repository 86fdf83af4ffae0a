"""Turn a difference into a failure that a person can act on."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.case import Case
from ...model.cause import Cause, Hint
from ...model.errors import NoAnswer
from ...model.outcome import OF_THE_VALUE, REFUSES_VALID, Demand, Differs
from ...properties.checks import Check, Item
from ..adapt.adapter import Adapter
from ..adapt.trial import Trial
from ..reproducer.calls import MOST_WRITTEN, feeding_lines
from ..reproducer.literals import literal
from ..reproducer.regression import Import, parameters_test, regression_test
from ..results import CheckResult, Failure
from .causes import likely_cause
from .dependence import dependence
from .experiments import Experiments
from .repairs import line_of_a_wrap
from .shrink import shrunk

MOST_SPELLED = 8
EXACT_ENOUGH = 200  # a larger input is not worth exact arithmetic just to show the value


def explained(
    trial: Trial,
    check: Check,
    differs: Differs,
    items: Sequence[Item],
    imported: Import,
    first: Failure | None = None,
) -> Failure:
    """`first` is an earlier wrong value on ordinary input."""
    try:
        return _explained(trial, check, differs, items, imported, first)
    except NoAnswer:  # on one of its variants. The failure itself stands
        return Failure(**vars(differs))


def _explained(
    trial: Trial,
    check: Check,
    differs: Differs,
    items: Sequence[Item],
    imported: Import,
    first: Failure | None,
) -> Failure:
    if differs.demand is Demand.SAME_PARAMETERS:
        test = parameters_test(check.id, trial.oracle.lost, trial.adapter, imported)
        return replace(Failure(**vars(differs)), label=trial.oracle.label, test=test)
    smallest = replace(shrunk(trial, check.demand, differs), refusal=differs.refusal)
    oracle, case, items = trial.oracle, smallest.case, [differs.case, *items]
    reference = oracle.reference(case)
    is_valid = not (case.says or reference.raised or reference.trouble)
    has_value = smallest.bound is not None or (is_valid and case.size <= EXACT_ENOUGH)
    adapter, handed = trial.adapter.spelled_out(case)
    failure = replace(
        Failure(**vars(smallest)),
        handed=handed if handed is not case else None,
        reference=reference,
        label=oracle.label,
        own_label=imported.name if trial.suite.options.against else "yours",
        calls=_calls(adapter, handed, imported),
        exact=oracle.exact(case) if has_value and not smallest.expected else None,
        probe=oracle.probe(case),
        cause=likely_cause(trial, smallest, items, first),
    )
    tried = Experiments(trial, smallest, items)
    if smallest.kind in (*OF_THE_VALUE, REFUSES_VALID) and (tried.is_long or not failure.cause):
        failure = replace(failure, depends_on="" if trial.leaks else dependence(tried))
    if smallest.kind in OF_THE_VALUE and failure.cause:
        failure = replace(failure, wraps_at=line_of_a_wrap(tried))
    test = regression_test(check.id, replace(failure, case=handed), adapter, imported)
    return replace(failure, test=test)


def called_otherwise(check: CheckResult, hints: tuple[Hint, ...]) -> CheckResult:
    """While the function is called in the wrong way, that is the one cause of its wrong values."""
    if not check.failure or check.failure.kind not in (*OF_THE_VALUE, REFUSES_VALID):
        return check
    cause = Cause("the function is called in another way.", hints, spoils_all=True)
    return replace(check, failure=replace(check.failure, cause=cause, depends_on=""))


def _calls(adapter: Adapter, case: Case, imported: Import) -> list[str]:
    feeding = case.delivery.feeding
    if not feeding or len(feeding.spans(case.rows)) > MOST_WRITTEN:
        return []

    def column(of: Case, name: str, rows: slice) -> str:
        values = adapter.handed(of).arrays[name][rows]
        if values.size <= MOST_SPELLED or feeding.program:
            return literal(values.tolist())
        shown = adapter.oracle.metric.names.get(name, name)
        return f"{'other_' * (of is not case)}{shown}[{rows.start}:{rows.stop}]"

    return feeding_lines(adapter, imported.expression, case, column, is_code=False)
