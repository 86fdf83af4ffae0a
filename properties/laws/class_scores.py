"""Laws of the metrics of true labels and of scores for their classes."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from ...model.case import PREDICTION, TRUTH, Array, Case
from ...model.outcome import Demand
from ..checks import Cases, Check, Checklist, Pair, Pairs
from ..domains.layouts import Layout, Layouts
from ..generator.keys import RENAMINGS
from ..scope import Scope
from .every_metric import INTEGER_TYPES, invalid, prediction_name
from .labels import WORDS
from .real_predictions import spoiled

shared, of_probabilities, of_margins = Checklist(), Checklist(), Checklist()


def width(case: Case) -> int:
    return case.y_pred.shape[1] if case.y_pred.ndim == 2 else 2


def with_labels(scope: Scope, count: int) -> list[Case]:
    """Ordinary inputs whose truth is no indicator, with labels from 0."""
    cases = (case for case in scope.ordinary(5 * count) if case.y_true.ndim == 1)
    found = [case.but(y_true=np.unique(case.y_true).searchsorted(case.y_true)) for case in cases]
    return found[:count]


def is_true(case: Case) -> Array:
    """In the shape of the scores."""
    if case.y_true.ndim == 2 or case.y_pred.ndim == 1:
        return np.asarray(case.y_true == 1)
    return np.asarray(case.y_true[:, np.newaxis] == np.arange(width(case)))


def first_row_given(case: Case, chance: float) -> Case:
    """The first row's own class has this probability, and the others share the rest."""
    scores = case.y_pred.copy()
    scores[0] = np.where(is_true(case)[0], chance, (1 - chance) / (width(case) - 1))
    return case.but(y_pred=scores)


@shared.add("values", Demand.RIGHT_VALUE)
def ordinary_scores(scope: Scope) -> Cases:
    """Labels in any proportion give the right result, also with as many rows as classes."""
    yield from scope.ordinary(300)
    for rows in scope.some([200, 1000, 5000] * 4):
        yield scope.sample(max(rows, 4 * (scope.setting.classes or 0)))


@shared.add("invariants", Demand.OBEYS)
def class_order(scope: Scope) -> Pairs:
    """The classes may be numbered in another order, if their columns move with them."""
    for case in with_labels(scope, 60):
        if case.y_pred.ndim == 2 and case.options.get("average", "macro"):
            order = scope.random.permutation(width(case))
            yield Pair(
                case, case.but(y_true=order.argsort()[case.y_true], y_pred=case.y_pred[:, order])
            )


@shared.add("interface", Demand.RIGHT_VALUE)
def label_types(scope: Scope) -> Cases:
    """Labels may be whole floats, or integers of any width."""
    for dtype, rows in product(("float64", *INTEGER_TYPES), (6, 600)):
        case = scope.sample(max(rows, scope.setting.classes or 0))
        if ((labels := case.y_true.astype(dtype)) == case.y_true).all():
            yield case.but(y_true=labels)


@shared.add("interface", Demand.RIGHT_VALUE)
def other_labels(scope: Scope) -> Cases:
    """The columns follow the labels in ascending order, whichever numbers these are."""
    for case in with_labels(scope, 15):
        y = case.y_true
        others = (2 * y - 1, 2 + 8 * y**2, *(start + step * y for step, start in RENAMINGS))
        yield from (case.but(y_true=labels) for labels in others)


@shared.add("interface", Demand.RIGHT_VALUE)
def string_labels(scope: Scope) -> Cases:
    """Labels may be strings, and the columns then follow the alphabet."""
    for case, dtype in product(with_labels(scope, 10), (str, object)):
        if width(case) <= len(WORDS):
            yield case.but(y_true=np.array(sorted(WORDS), dtype)[case.y_true])


@shared.add("interface", Demand.RIGHT_VALUE)
def labels(scope: Scope) -> Cases:
    """`labels` names the class of each column, so that a class need not occur."""
    for case in with_labels(scope, 30):
        every, present = np.arange(width(case)), case.y_true != scope.pick(range(width(case)))
        if width(case) > 3 and (case.y_true < 2).any():  # as many classes occur as binary input has
            yield case.take(case.y_true < 2).given(labels=every.tolist())
        for step in (1, 3) if present.any() else ():
            fewer = case.take(present)
            yield fewer.but(y_true=step * fewer.y_true).given(labels=(step * every).tolist())


@shared.add("errors", Demand.REFUSED)
def other_width(scope: Scope) -> Cases:
    """Scores for more classes than there are, or for fewer, are refused."""
    says = rf"\b{prediction_name(scope)} "
    for case in with_labels(scope, 15):
        fewer, more = case.y_true.clip(1), np.append(case.y_true, width(case))
        yield invalid(case.take(np.arange(-1, case.rows)).but(y_true=more), "")
        yield invalid(case.but(y_true=fewer), "")
        yield invalid(case.but(y_pred=case.y_pred.reshape(case.rows, -1, 1)), says + ".*shape")


@shared.add("errors", Demand.REFUSED)
def unknown_label(scope: Scope) -> Cases:
    """A label that `labels` does not name, or that is no whole number, is refused."""
    for case in with_labels(scope, 10):
        for first in (1, -1):
            yield case.given(labels=list(range(first, first + width(case))))
        yield invalid(case.but(y_true=case.y_true + 0.5), "")
    yield from spoiled(scope, TRUTH, [0.5], "")


@of_probabilities.add("extremes", Demand.EXACTLY_RIGHT)
def near_certainty(scope: Scope) -> Cases:
    """Probabilities next to 0 and 1 are taken as they are."""
    for case, gap in product(scope.ordinary(15)[:5], (1e-5, 1e-8, 1e-10, 1e-13, 2.0**-51)):
        yield from (first_row_given(case, gap), first_row_given(case, 1 - gap))


@of_probabilities.add("extremes", Demand.RIGHT_VALUE)
def certainty(scope: Scope) -> Cases:
    """A probability of 1 for the true class, as a float or an integer, is right."""
    for case in scope.ordinary(10):
        yield first_row_given(case, 1.0)
        yield from (case.but(y_pred=is_true(case).astype(dtype)) for dtype in (float, int))


@of_probabilities.add("errors", Demand.REFUSED)
def outside_unit_interval(scope: Scope) -> Cases:
    """A probability below 0 or above 1 is refused."""
    says = rf"\b{prediction_name(scope)} .*between 0 and 1.* from -?\d.* to -?\d"
    return spoiled(scope, PREDICTION, [1.5, -0.5, np.nextafter(1, 2), -1e-12], says)


@of_margins.add("values", Demand.RIGHT_VALUE)
def any_real_scores(scope: Scope) -> Cases:
    """Scores may be all negative, all positive, or far apart."""
    for case, (factor, shift) in product(scope.ordinary(15), ((1, -20), (0.1, 1), (30, 0))):
        yield case.but(y_pred=factor * case.y_pred + shift)


@of_margins.add("extremes", Demand.EXACTLY_RIGHT)
def far_scales(scope: Scope) -> Cases:
    """Huge scores, and scores that differ by very little, are taken as they are."""
    for case, (factor, shift) in product(
        scope.ordinary(15)[:4], ((1e12, 0), (1e60, 0), (1e-11, 1))
    ):
        yield case.but(y_pred=factor * case.y_pred + shift)


@of_margins.add("interface", Demand.EXACTLY_RIGHT)
def integer_scores(scope: Scope) -> Cases:
    """Scores may be integers of any width."""
    for dtype, case in product(INTEGER_TYPES, scope.ordinary(15)[:3]):
        ranks = case.y_pred.ravel().argsort().argsort().reshape(case.y_pred.shape)
        yield case.but(y_pred=(ranks * (100 // ranks.size)).astype(dtype))


def checks(layouts: Layouts) -> Iterator[Check]:
    def laid_out(layout: Layout, scope: Scope) -> Cases:
        cases = (layouts.made(scope, layout, rows) for rows in scope.some([5, 12, 300] * 5))
        return (scope.with_options(case) for case in cases)

    yield from (*shared, *(of_margins if layouts.are_margins else of_probabilities))
    for layout in layouts.every if len(layouts.every) > 1 else ():
        cases = layouts.further(layout).if_claimed(partial(laid_out, layout))
        law = f"{layout.words.capitalize()} input is refused, or gives the right result."
        yield Check(f"interface.{layout.name}", law, cases, Demand.RIGHT_VALUE)
