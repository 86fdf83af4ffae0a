"""Laws of `sample_weight`."""

import numpy as np
from hypothesis import strategies as st

from ...model.case import Array, Case
from ...model.outcome import Demand
from ...model.recipe import Step
from .. import forms, strategies
from ..checks import Cases, Checklist, Pair, Pairs
from ..generator import steps
from ..scope import Scope
from .every_metric import LARGEST_SIZE, invalid, with_value

checks = Checklist()


def fractions(scope: Scope, case: Case) -> Array:
    return 10 ** scope.random.uniform(-1, 1, case.rows)


def keeping_each_class(scope: Scope, case: Case, weights: Array) -> Case:
    """With no weight left in a class the input is degenerate, and belongs to that group."""
    has_labels = scope.setting.has_labels and case.y_true.ndim == 1
    labels = case.y_true if has_labels else np.zeros(case.rows)
    for rows in (labels == label for label in np.unique(labels)):
        if rows.any() and not weights[rows].any():
            weights[scope.pick(np.flatnonzero(rows).tolist())] = 1
    return case.but(sample_weight=weights)


@checks.add("weights", Demand.RIGHT_VALUE)
def weighted_value(scope: Scope) -> Cases:
    """Fractional weights give the right number."""
    for case in [*scope.ordinary(50), scope.sample(1000), scope.sample(5000)]:
        yield case.but(sample_weight=fractions(scope, case))
    for case in scope.ordinary(10):  # weights that a shortcut could take for ones
        weights = fractions(scope, case)
        yield from (
            case.but(sample_weight=w) for w in (weights / weights.mean(), 1 + weights / 1e7)
        )
    for weights in scope.drawn(st.integers(2, 8).flatmap(strategies.weights), 20):
        yield scope.sample(len(weights)).but(sample_weight=weights)


@checks.add("weights", Demand.OBEYS)
def integers_repeat_rows(scope: Scope) -> Pairs:
    """A whole weight counts as that many copies of its row, so weights of 1 change nothing."""
    for index, case in enumerate(scope.ordinary(50)):
        counts = scope.random.randint(1, 5 if index % 4 else 2, case.rows)
        repeated = case.take(np.repeat(np.arange(len(counts)), counts))
        yield Pair(repeated, case.but(sample_weight=counts.astype(np.float64)))


@checks.add("weights", Demand.EXACTLY_RIGHT)
def zero_removes(scope: Scope) -> Cases:
    """A row of weight 0 counts for nothing, also when it has the highest or lowest prediction."""
    for case in scope.ordinary(40):
        dropped = scope.random.rand(case.rows) < 0.4
        is_end = scope.pick([case.y_pred.max(), case.y_pred.min()]) == case.y_pred
        for zero in (dropped, is_end.reshape(case.rows, -1).any(axis=1)):
            yield keeping_each_class(scope, case, np.where(zero, 0, fractions(scope, case)))


@checks.add("weights", Demand.OBEYS)
def scale(scope: Scope) -> Pairs:
    """Multiplying every weight by one number changes nothing."""
    for case in scope.ordinary(40):
        weights, factor = fractions(scope, case), 2.0 ** scope.pick([-60, -30, -10, 10, 30, 60])
        yield Pair(case.but(sample_weight=weights), case.but(sample_weight=weights * factor))


@checks.add("weights", Demand.EXACTLY_RIGHT)
def wide_range(scope: Scope) -> Cases:
    """Small weights still count beside ones that float32 or int32 could not add them to."""
    for case in scope.ordinary(30):
        heavy = scope.random.rand(case.rows) < 0.3
        weights = np.where(heavy, 2 ** scope.pick([24, 31, 33]), 1)
        yield case.but(sample_weight=weights.astype(scope.pick([np.int64, np.float64])))


@checks.add("weights", Demand.RIGHT_VALUE)
def weight_types(scope: Scope) -> Cases:
    """Weights may be a list, a Series, booleans, float32 or integers of any width."""
    for case in scope.ordinary(6):
        for form in (forms.as_list, forms.as_series_with_own_index, forms.as_read_only):
            yield case.but(sample_weight=fractions(scope, case)).delivered(form)
    for case in (scope.sample(6), scope.sample(40)):
        for dtype in (np.int8, np.uint8, np.int32, np.float32):
            counts = scope.random.randint(1, 128, case.rows)
            yield case.but(sample_weight=counts.astype(dtype))
        yield keeping_each_class(scope, case, scope.random.rand(case.rows) < 0.7)


@checks.add("weights", Demand.RIGHT_WITH_WEIGHTS_TOO)
def unusual_input(scope: Scope) -> Cases:
    """The labels, types and extremes that are right without weights are right with them."""
    for group in ("values", "interface", "extremes"):
        cases = scope.judged_by(Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT, among=[group])
        small = {_likeness(case): case for case in cases if case.size <= 12}
        for case in scope.some(list(small.values())):
            yield case.but(sample_weight=fractions(scope, case))
            if case.y_true.dtype.kind in "iu" and case.y_true.itemsize < 8:  # a product may wrap
                counts = scope.random.randint(64, 128, case.rows) << 8 * (case.y_true.itemsize - 1)
                yield case.but(sample_weight=counts.astype(case.y_true.dtype))


def _likeness(case: Case) -> object:
    """Cases of one likeness take the same path through most code, so one of them will do."""
    arrays = [(rows.dtype, rows.ndim) for rows in case.arrays.values()]
    labels = (
        sorted(set(map(repr, case.y_true.ravel().tolist())))  # a set's order varies by process
        if case.y_true.dtype.kind != "f"
        else np.sign(case.y_true.min())
    )
    spread = 0 if case.y_pred.dtype.kind in "UO" else np.ptp(case.y_pred.astype(np.float64))
    return repr((arrays, labels, case.delivery.form, list(case.options), np.log2(spread) // 8))


@checks.add("weights", Demand.RIGHT_VALUE)
def many_rows(scope: Scope) -> Cases:
    """Weights stay with their rows across blocks."""
    for rows in (4097, 8193, 20_011, 70_001, 140_001, *LARGEST_SIZE[scope.setting.budget]):
        settings = {"kind": "fractional", "seed": scope.seed()}
        yield scope.sample(rows).then(Step(steps.weighted, settings, "weights"))


@checks.add("errors", Demand.REFUSED)
def invalid_weights(scope: Scope) -> Cases:
    """Weights of another length, not finite, or all zero are refused."""
    says = r"\bsample_weight "
    for case in (scope.sample(3), scope.sample(8)):
        weights = fractions(scope, case)
        for wrong in (weights[:-1], weights[:1], np.append(weights, 1)):
            yield invalid(case.but(sample_weight=wrong), says + "has length")
        for value in (np.nan, np.inf):
            spoiled = with_value(case.but(sample_weight=weights), "sample_weight", 1, value)
            yield invalid(spoiled, says + ".*NaN or infinity")
        yield invalid(case.but(sample_weight=0 * weights), says + "is zero")
        yield invalid(case.but(sample_weight=np.column_stack([weights] * 2)), says + ".*shape")


# What becomes of a negative weight differs from metric to metric.
accepts_negative, refuses_negative, mean_of_rows = Checklist(), Checklist(), Checklist()


@accepts_negative.add("weights", Demand.RIGHT_VALUE, strict=True)
def negative(scope: Scope) -> Cases:
    """Negative weights give scikit-learn's number."""
    for case in scope.ordinary(150):
        weights = scope.random.choice([-2.0, -1.0, 1.0, 2.0, 3.0], case.rows)
        if weights[case.y_true == 1].sum() > 0 or not scope.setting.has_labels:
            yield case.but(sample_weight=weights)


@refuses_negative.add("errors", Demand.REFUSED, strict=True)
def negative_weights(scope: Scope) -> Cases:
    """A negative weight is refused."""
    case = scope.sample(4).but(sample_weight=[1, -0.25, 1, 1])
    yield invalid(case, r"\bsample_weight .*negative.*-0.25")


@mean_of_rows.add("errors", Demand.REFUSED, strict=True)
def unusable_weights(scope: Scope) -> Cases:
    """Weights that sum to 0, or that form a column, are refused."""
    case = scope.sample(2)
    yield invalid(case.but(sample_weight=[1.0, -1.0]), r"\bsample_weight sums to 0")
    yield invalid(case.but(sample_weight=[[1.0], [2.0]]), r"\bsample_weight .*\(2, 1\)")
