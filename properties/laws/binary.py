"""Laws of the metrics whose truth is a label."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

from ...model.case import DRAW, PREDICTION, TRUTH, Case
from ...model.outcome import Demand
from ...model.recipe import Step
from .. import strategies
from ..checks import Cases, Checklist
from ..domains.samples import scored_labels
from ..generator import steps
from ..scope import Scope
from .every_metric import INTEGER_TYPES, invalid

checks = Checklist()
labelled = Checklist()  # for metrics, as against calibration maps: label sets and ensembles
greater_is_positive = Checklist()
named_positive = Checklist()
weighted = Checklist()


def relabelled(case: Case, negative: object, positive: object) -> Case:
    return case.then(Step(steps.renamed, {"columns": [TRUTH], "labels": [negative, positive]}))


def many_labelled(scope: Scope, negative: int, positive: int) -> Case:
    """Long enough for a fast path, which may forget what the labels are."""
    case = Case.made_by(scored_labels, rows=140_001, seed=scope.seed())
    return relabelled(case, negative, positive)


def _ensemble(scope: Scope, rows: int, members: int) -> Case:
    case = Case.made_by(
        scored_labels,
        rows=rows,
        seed=scope.seed(),
        members=members,
        prevalence=scope.pick([0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99]),
        decimals=scope.pick([1, 2, 3, 15]),
    )
    return case.with_axis(PREDICTION, DRAW)


def _as_type(column: str, dtype: str) -> Step:
    return Step(steps.as_type, {"column": column, "dtype": dtype}, f"{dtype} {column}")


@checks.add("values", Demand.RIGHT_VALUE)
def distinct_scores(scope: Scope) -> Cases:
    """Scores without ties give the right number."""
    for rows in [*(2 + index % 12 for index in scope.times(30)), 100, 1000, 5000]:
        yield Case.made_by(scored_labels, rows=rows, seed=scope.seed())


@checks.add("values", Demand.RIGHT_VALUE)
def tied_scores(scope: Scope) -> Cases:
    """Rows with equal scores are treated alike, whatever their order and labels."""
    yield from (Case.of(y_true, [0.5] * len(y_true)) for y_true in ([1, 0], [0, 1], [0, 1, 1]))
    yield from (Case.of([1, 0, 0], [1.0, 0.0, 1.0]), Case.of([0, 1, 1], [1.0, 1.0, 0.0]))
    yield from (Case.of(*drawn) for drawn in scope.drawn(strategies.ranking_inputs(), 60))
    yield from scope.ordinary(50)


@checks.add("values", Demand.RIGHT_VALUE)
def all_tied(scope: Scope) -> Cases:
    """One score for every row gives the right number."""
    yield Case.of([0, 0, 0, 1], [0.5] * 4)
    for case, score in zip(scope.ordinary(9), [0.5, 0.0, 1.0] * 15, strict=False):
        yield case.but(y_pred=np.full(case.size, score))


@checks.add("values", Demand.EXACTLY_RIGHT)
def small_inputs(scope: Scope) -> Cases:
    """Every pattern of labels, order and ties on two to four rows gives the right number."""
    for rows in (2, 3, 4):
        orders = [r for r in product(range(rows), repeat=rows) if len(set(r)) == max(r) + 1]
        labels = [y for y in product((0, 1), repeat=rows) if 0 < sum(y) < rows]
        for ranks, y_true in scope.some(list(product(orders, labels))):
            yield Case.of(y_true, np.array([0.2, 0.4, 0.7, 0.9])[list(ranks)])


@checks.add("values", Demand.RIGHT_VALUE)
def perfect_and_inverted(scope: Scope) -> Cases:
    """Scores that separate the classes, either way round, give the right number."""
    for case in scope.ordinary(5):
        for side in (case.y_true, 1 - case.y_true):
            yield from (case.but(y_pred=1.0 * side), case.but(y_pred=(2 * side + case.y_pred) / 3))


@checks.add("values", Demand.RIGHT_VALUE)
def single_row_of_a_class(scope: Scope) -> Cases:
    """A single positive, or a single negative, gives the right number wherever it ranks."""
    for rows in (2, 5, 50, 5000):
        case = scope.sample(rows)
        for row in {case.y_pred.argmin(), case.y_pred.argmax(), rows // 2}:
            lone = (np.arange(rows) == row).astype(np.int64)
            yield from (case.but(y_true=lone), case.but(y_true=1 - lone))


@checks.add("values", Demand.RIGHT_VALUE)
def float_labels(scope: Scope) -> Cases:
    """Labels 0.0 and 1.0 give the same number as 0 and 1."""
    return (relabelled(case, 0.0, 1.0) for case in scope.ordinary(10))


@labelled.add("values", Demand.RIGHT_VALUE)
def ensembles(scope: Scope) -> Cases:
    """Seeded draws of N rows by S members, at prevalences from 1% to 99%, are right."""
    shapes = [(5, 1), (5, 10), (50, 1), (5, 100), (50, 10)] * 3 + [(50, 100), (5000, 1)]
    for index in scope.times(200):
        yield _ensemble(scope, *shapes[index % len(shapes)])
    truth = st.integers(2, 4).flatmap(strategies.binary_labels)
    for drawn in scope.drawn(strategies.ensembles(truth), 15):
        yield Case.of(*drawn).with_axis(PREDICTION, DRAW)


@labelled.add("extremes", Demand.RIGHT_VALUE)
def large_ensembles(scope: Scope) -> Cases:
    """5,000 rows by 10 and by 100 members are right."""
    for members in scope.some([10, 10, 100]):
        yield _ensemble(scope, 5000, members)


@checks.add("extremes", Demand.RIGHT_VALUE)
def narrow_counters(scope: Scope) -> Cases:
    """Counts do not overflow the type of the labels or of the scores."""
    sizes = [("int8", 600), ("uint8", 600), ("bool", 600), ("float16", 5000)]
    sizes += [("int16", 70_000), ("uint16", 140_000), ("int32", 140_000)]
    for label_type, rows in scope.some(sizes):
        case = Case.made_by(
            scored_labels, rows=rows, seed=scope.seed(), prevalence=0.55, decimals=2
        )
        yield case.then(_as_type(TRUTH, label_type))
    case = Case.made_by(scored_labels, rows=70_000, seed=scope.seed(), prevalence=0.99, decimals=2)
    yield case.then(_as_type(PREDICTION, "float16"))


@checks.add("interface", Demand.RIGHT_VALUE)
def label_types(scope: Scope) -> Cases:
    """Labels may be booleans, or integers of any width."""
    for dtype in ("bool", *INTEGER_TYPES):
        for case in (scope.sample(5), scope.sample(30)):
            yield case.but(y_true=case.y_true.astype(dtype))


@greater_is_positive.add("interface", Demand.RIGHT_VALUE)
def other_labels(scope: Scope) -> Cases:
    """The greater of any two labels is the positive class."""
    for labels in ((-1, 1), (1, 2), (0, 2), (-1, 0), (3, 7), (-1.0, 1.0)):
        yield from (relabelled(case, *labels) for case in scope.ordinary(4))
    yield many_labelled(scope, 1, 2)


@named_positive.add("interface", Demand.RIGHT_VALUE)
def pos_label(scope: Scope) -> Cases:
    """`pos_label` names the positive class, which may be 0 or a string."""
    for negative, positive in ((1, 0), (1, 2), (5, -1), ("ham", "spam"), ("b", "a"), (True, False)):
        for case in scope.ordinary(4):
            yield relabelled(case, negative, positive).given(pos_label=positive)
    words = relabelled(scope.sample(6), "no", "yes").given(pos_label="yes")
    yield words.but(y_true=words.y_true.astype(object))
    yield many_labelled(scope, 1, 0).given(pos_label=0)


@weighted.add("weights", Demand.EXACTLY_RIGHT)
def narrow_wide_range(scope: Scope) -> Cases:
    """Light rows still count beside heavy ones when the weights come as float32."""
    if not all(map(scope.passes, ("weights.weight_types", "weights.wide_range"))):
        return
    for y_true, weights in product(product((0, 1), repeat=3), product((1, 2**24), repeat=3)):
        if 0 < sum(y_true) < 3:
            yield Case.of(y_true, [0.9, 0.6, 0.1], sample_weight=np.array(weights, np.float32))


@labelled.add("errors", Demand.REFUSED)
def not_binary(scope: Scope) -> Cases:
    """A third class, or a fractional label, is refused."""
    says = r"\by_true must be binary.*"
    yield invalid(Case.of([0, 1, 2], [0.1, 0.5, 0.9]), says + r"\[0, 1, 2\]")
    yield invalid(Case.of([0.5, 1.0], [0.1, 0.9]), says + r"\[0.5, 1.0\]")
    yield invalid(Case.of([1.0, 0.5], [0.1, 0.9]), says + r"\[0.5, 1.0\]")
    yield invalid(Case.of([0.5, 0.5], [0.1, 0.9]), says + r"\[0.5\]")
    yield invalid(Case.of(np.arange(9), np.arange(9) / 9), says + r"9.*\[0, 1, 2, 3, 4\]")
    for labels in scope.drawn(st.integers(3, 8).flatmap(strategies.invalid_labels), 15):
        yield invalid(Case.of(labels, scope.random.rand(len(labels))), says)
    many = scope.sample(4000)
    yield invalid(many.but(y_true=np.append(many.y_true[:-1], 2)), says)


@labelled.add("errors", Demand.REFUSED, strict=True)
def object_labels(scope: Scope) -> Cases:
    """Numbers in an array of objects are refused."""
    yield invalid(Case.of(np.array([0, 1], dtype=object), [0.1, 0.9]), r"\by_true .*object")
