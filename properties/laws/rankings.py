"""Laws of the metrics that rank the items of each row."""

from itertools import permutations, product

import numpy as np

from ...model.case import Array, Case
from ...model.outcome import Demand
from ..checks import Cases, Checklist, Pair, Pairs
from ..scope import Scope
from .amounts import like
from .every_metric import INTEGER_TYPES

shared = Checklist()


def _ranks(case: Case) -> Array:
    return case.y_pred.argsort(axis=1).argsort(axis=1)


@shared.add("values", Demand.RIGHT_VALUE)
def distinct_scores(scope: Scope) -> Cases:
    """One row or many, with scores of either sign that do not tie, give the right number."""
    yield from (*scope.ordinary(150), scope.sample(300))
    yield from (case.but(y_pred=8 * case.y_pred - 6) for case in scope.ordinary(20))


@shared.add("values", Demand.RIGHT_VALUE)
def tied_scores(scope: Scope) -> Cases:
    """Items with equal scores are treated alike, whatever their order."""
    yield from (like(scope, [y], [[0.5] * len(y)]) for y in ([1, 0], [0, 1], [0, 1, 1]))
    for case in scope.ordinary(60):
        yield case.but(y_pred=(case.y_pred * scope.pick([1, 2, 4])).round())


@shared.add("invariants", Demand.OBEYS)
def item_order(scope: Scope) -> Pairs:
    """The order of the items does not matter, and neither does an increasing map of the scores."""
    for case in scope.ordinary(50):
        order = scope.random.permutation(case.y_pred.shape[1])
        yield Pair(case, case.each_array(lambda rows, order=order: rows[:, order]))  # type: ignore[misc]
        yield Pair(case, case.but(y_pred=_ranks(case) ** 3 / 7))


@shared.add("extremes", Demand.EXACTLY_RIGHT)
def near_ties(scope: Scope) -> Cases:
    """Scores keep their order, be they one ulp apart, tiny or huge."""
    spacings = (0.5, 2.0**-53), (1, 1e-9), (0, 1e-300), (-1e300, 1e299), (40, 1)
    for case, (base, gap) in product(scope.ordinary(15)[:4], spacings):
        yield case.but(y_pred=base + gap * _ranks(case))


@shared.add("interface", Demand.EXACTLY_RIGHT)
def integer_scores(scope: Scope) -> Cases:
    """Scores may be integers of any width."""
    cases = product(scope.ordinary(15)[:3], INTEGER_TYPES)
    return (case.but(y_pred=_ranks(case).astype(dtype)) for case, dtype in cases)


@shared.add("interface", Demand.RIGHT_VALUE)
def float16(scope: Scope) -> Cases:
    """float16 scores give the same number, within float16's bound."""
    return (case.but(y_pred=case.y_pred.astype(np.float16)) for case in scope.ordinary(30))


@shared.add("interface", Demand.RIGHT_VALUE)
def truth_types(scope: Scope) -> Cases:
    """Relevance may be floats, or integers of any width."""
    cases = product(scope.ordinary(15)[:3], ("float64", *INTEGER_TYPES))
    return (case.but(y_true=case.y_true.astype(dtype)) for case, dtype in cases)


@shared.add("degenerate", Demand.SAME_CONVENTION)
def nothing_relevant(scope: Scope) -> Cases:
    """A row in which no item is relevant, or every item, counts as it does for scikit-learn."""
    for level, case in product((0, 1), scope.ordinary(15)[:4]):
        yield case.but(y_true=np.vstack([0 * case.y_true[:1] + level, case.y_true[1:]]))


@shared.add("errors", Demand.REFUSED)
def not_a_table(scope: Scope) -> Cases:
    """A vector in place of a row for each query is refused, and so are rows of unequal width."""
    case = scope.sample(4)
    yield from (case.each_array(lambda rows: rows[0]), case.but(y_pred=case.y_pred[:, :1]))


def checks(grades: int) -> Checklist:
    checks = Checklist(shared)

    @checks.add("values", Demand.EXACTLY_RIGHT)
    def small_inputs(scope: Scope) -> Cases:
        """Every order of two or three items, with any relevance, gives the right number."""
        for items in (2, 3):
            rows = [y for y in product(range(min(grades, 2) + 1), repeat=items) if len(set(y)) > 1]
            orders = permutations([0.5, 0.2, 0.9][:items])
            yield from (like(scope, [y], [s]) for y, s in scope.some(list(product(rows, orders))))

    return checks
