"""Laws of the metrics whose truth is a label."""

from dataclasses import replace
from itertools import product

import numpy as np
from hypothesis import strategies as st

from ...engine.judges import exactly_right, in_unit_interval, refused, right_value
from ...engine.trial import LARGEST_ORDINARY
from ...model.case import Case
from .. import strategies
from ..checks import Cases, Checklist
from ..domains.samples import scored_labels
from ..scope import Scope
from .every_metric import invalid

INTEGER_TYPES = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")

checks = Checklist()
labelled = Checklist()  # for metrics, as against calibration maps: label sets and ensembles


def sample(scope: Scope, rows: int) -> Case:
    # The largest inputs have distinct scores, since approximations are exact on a coarse grid.
    decimals = 15 if rows > 60_000 else scope.pick([1, 1, 2, 15])
    prevalence = scope.pick([0.1, 0.3, 0.5, 0.8])
    return Case.made_by(
        scored_labels, rows=rows, seed=scope.seed(), prevalence=prevalence, decimals=decimals
    )


def relabelled(case: Case, negative: object, positive: object, **keywords: object) -> Case:
    return case.but(y_true=np.array([negative, positive])[case.y_true], **keywords)


def many_labelled(scope: Scope, negative: int, positive: int, **keywords: object) -> Case:
    """Long enough for a fast path, which may forget what the labels are."""
    case = Case.made_by(
        scored_labels, rows=140_001, seed=scope.seed(), classes=(negative, positive)
    )
    return case.but(**keywords)


def _ensemble(scope: Scope, rows: int, members: int) -> Case:
    case = Case.made_by(
        scored_labels,
        rows=rows,
        seed=scope.seed(),
        members=members,
        prevalence=scope.pick([0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99]),
        decimals=scope.pick([1, 2, 3, 15]),
    )
    return replace(case, ensemble=True)


@checks.add("values", right_value)
def distinct_scores(scope: Scope) -> Cases:
    """Scores without ties give the right number."""
    for rows in [*(2 + index % 12 for index in scope.times(30)), 100, 1000, 5000]:
        yield Case.made_by(scored_labels, rows=rows, seed=scope.seed())


@checks.add("values", right_value)
def tied_scores(scope: Scope) -> Cases:
    """Rows with equal scores are treated alike, whatever their order and labels."""
    yield from (Case.of(*drawn) for drawn in scope.drawn(strategies.ranking_inputs(), 60))
    yield from scope.ordinary(50)


@checks.add("values", right_value)
def all_tied(scope: Scope) -> Cases:
    """One score for every row gives the right number."""
    for case, score in zip(scope.ordinary(9), [0.5, 0.0, 1.0] * 15, strict=False):
        yield case.but(y_pred=np.full(case.size, score))


@checks.add("values", exactly_right)
def small_inputs(scope: Scope) -> Cases:
    """Every pattern of labels, order and ties on two to four rows gives the right number."""
    for rows in (2, 3, 4):
        orders = [r for r in product(range(rows), repeat=rows) if len(set(r)) == max(r) + 1]
        labels = [y for y in product((0, 1), repeat=rows) if 0 < sum(y) < rows]
        for ranks, y_true in scope.some(list(product(orders, labels))):
            yield Case.of(y_true, np.array([0.2, 0.4, 0.7, 0.9])[list(ranks)])


@checks.add("values", right_value)
def perfect_and_inverted(scope: Scope) -> Cases:
    """Scores that separate the classes, either way round, give the right number."""
    for case in scope.ordinary(5):
        for side in (case.y_true, 1 - case.y_true):
            yield from (case.but(y_pred=1.0 * side), case.but(y_pred=(2 * side + case.y_pred) / 3))


@checks.add("values", right_value)
def single_row_of_a_class(scope: Scope) -> Cases:
    """A single positive, or a single negative, gives the right number wherever it ranks."""
    for rows in (2, 5, 50, 5000):
        case = scope.sample(rows)
        for row in {case.y_pred.argmin(), case.y_pred.argmax(), rows // 2}:
            lone = (np.arange(rows) == row).astype(np.int64)
            yield from (case.but(y_true=lone), case.but(y_true=1 - lone))


@checks.add("values", right_value)
def float_labels(scope: Scope) -> Cases:
    """Labels 0.0 and 1.0 give the same number as 0 and 1."""
    return (relabelled(case, 0.0, 1.0) for case in scope.ordinary(10))


@labelled.add("values", right_value)
def ensembles(scope: Scope) -> Cases:
    """Seeded draws of N rows by S members, at prevalences from 1% to 99%, are right."""
    shapes = [(5, 1), (5, 10), (50, 1), (5, 100), (50, 10)] * 3 + [(50, 100), (5000, 1)]
    for index in scope.times(200):
        yield _ensemble(scope, *shapes[index % len(shapes)])
    truth = st.integers(2, 4).flatmap(strategies.binary_labels)
    for drawn in scope.drawn(strategies.ensembles(truth), 15):
        yield replace(Case.of(*drawn), ensemble=True)


@labelled.add("extremes", right_value)
def large_ensembles(scope: Scope) -> Cases:
    """5,000 rows by 10 and by 100 members are right."""
    for members in scope.some([10, 10, 100]):
        yield _ensemble(scope, LARGEST_ORDINARY, members)


@checks.add("invariants", in_unit_interval)
def bounds(scope: Scope) -> Cases:
    """The result lies between 0 and 1."""
    return iter(scope.ordinary(450))


@checks.add("extremes", right_value)
def narrow_counters(scope: Scope) -> Cases:
    """Counts do not overflow the type of the labels or of the scores."""
    sizes = [("int8", 600), ("uint8", 600), ("bool", 600), ("float16", 5000)]
    sizes += [("int16", 70_000), ("uint16", 140_000), ("int32", 140_000)]
    for label_type, rows in scope.some(sizes):
        settings = {"prevalence": 0.55, "decimals": 2, "label_type": label_type}
        yield Case.made_by(scored_labels, rows=rows, seed=scope.seed(), **settings)
    settings = {"prevalence": 0.99, "decimals": 2, "score_type": "float16"}
    yield Case.made_by(scored_labels, rows=70_000, seed=scope.seed(), **settings)


@checks.add("interface", right_value)
def label_types(scope: Scope) -> Cases:
    """Labels may be booleans, or integers of any width."""
    for dtype in ("bool", *INTEGER_TYPES):
        for case in (scope.sample(5), scope.sample(30)):
            yield case.but(y_true=case.y_true.astype(dtype))


@labelled.add("errors", refused)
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


@labelled.add("errors", refused, strict=True)
def object_labels(scope: Scope) -> Cases:
    """Numbers in an array of objects are refused."""
    yield invalid(Case.of(np.array([0, 1], dtype=object), [0.1, 0.9]), r"\by_true .*object")
