"""Laws of the metrics whose truth is a label, all of which have conventions."""

from itertools import islice

from ...model.outcome import Demand
from .. import forms
from ..checks import Cases, Checklist
from ..scope import Scope
from .bands import past_every_threshold
from .enlarged import repeated

checks = Checklist()
FIRST_OF_A_CONVENTION = 2


@checks.add("degenerate", Demand.SAME_CONVENTION)
def many_rows(scope: Scope) -> Cases:
    """A convention that the function follows on a few rows holds on very many."""
    sizes = past_every_threshold(scope)
    for check in scope.passed("degenerate", Demand.SAME_CONVENTION):
        cases = scope.judged_by(Demand.SAME_CONVENTION, among=[check])
        for case in islice((case for case in cases if case.rows > 1), FIRST_OF_A_CONVENTION):
            yield from (repeated(case, rows) for rows in sizes)


@checks.add("interface", Demand.RIGHT_IF_ANSWERED)
def categories(scope: Scope) -> Cases:
    """Labels in a categorical Series are refused, or read by their values and not their codes."""
    cases = [*scope.ordinary(10), *map(scope.sample, past_every_threshold(scope))]
    for form in (forms.as_categories, forms.as_own_categories):
        yield from (case.delivered(form) for case in cases)
