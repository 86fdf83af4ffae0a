"""Laws of the metrics whose truth and predictions are both labels."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ...model.case import PREDICTION, TRUTH, Array, Case
from ...model.outcome import Demand
from ...model.recipe import Step
from ..checks import Cases, Checklist, Pair, Pairs
from ..domains.samples import predicted_labels
from ..generator import steps
from ..generator.keys import RENAMINGS, with_gaps
from ..scope import Scope
from .bands import past_every_threshold
from .every_metric import INTEGER_TYPES, invalid, truth_name
from .real_predictions import spoiled

checks = Checklist()
classes = Checklist()  # where a label means the same in both columns
parts = Checklist()  # where it does not
symmetric = Checklist()

WORDS = ("pear", "apple", "fig", "Plum", "10", "9")
# Other labels, which become one if they are cut short, tidied up or read as numbers.
LOOKALIKES = (
    ("1", "2", "10", "1.0"),
    ("a", "A", "a ", " a"),
    ("e", "\u00e9", "e\u0301", ""),
    tuple(f"{'long name ' * 7}{end}" for end in "abcd"),
)
ONLY_PREDICTED = ([0, 1, 0, 1, 0, 1, 0], [0, 1, 2, 1, 3, 0, 1])  # has labels that the truth lacks


def renamed(case: Case, names: Array) -> Case:
    """Label k becomes names[k]. An option that names a label stays, and may now name none."""
    return case.but(y_true=names[case.y_true], y_pred=names[case.y_pred])


def _count(case: Case) -> int:
    return int(max(case.y_true.max(), case.y_pred.max())) + 1


def _like(scope: Scope, y_true: object, y_pred: object) -> Case:
    """With the options of an ordinary input."""
    return scope.pick(scope.ordinary(50)).but(y_true=np.array(y_true), y_pred=np.array(y_pred))


def _only_in_one_column(scope: Scope, names: Sequence[object]) -> Cases:
    """Each column has the type that its own labels need, which may not hold the other's."""
    few, more = ([names[label] for label in column] for column in ONLY_PREDICTED)
    for _ in range(3):
        yield from (_like(scope, few, more), _like(scope, more, few))


def _of_classes(scope: Scope, rows: int, count: int) -> Case:
    case = Case.made_by(predicted_labels, rows=rows, seed=scope.seed(), classes=count)
    return scope.with_options(case)


@checks.add("values", Demand.RIGHT_VALUE)
def ordinary_labels(scope: Scope) -> Cases:
    """Labels from 0, of two classes or more and in any proportion, give the right result."""
    yield from scope.ordinary(300)
    for rows in scope.some([200, 500, 1000] * 5):  # a loop over all pairs still ends in time
        yield scope.sample(max(rows, 4 * (scope.setting.classes or 0)))


@checks.add("values", Demand.EXACTLY_RIGHT)
def small_inputs(scope: Scope) -> Cases:
    """Every pattern of up to three labels on two to four rows gives the right result."""
    for rows in (2, 3, 4):
        patterns = [p for p in product(range(3), repeat=rows) if len(set(p)) == max(p) + 1 > 1]
        ascending = [pattern for pattern in patterns if list(pattern) == sorted(pattern)]
        for y_true, y_pred in scope.some(list(product(ascending, patterns))):
            yield _like(scope, y_true, y_pred)


@checks.add("values", Demand.RIGHT_VALUE)
def perfect_and_all_wrong(scope: Scope) -> Cases:
    """Predictions that are all right, or all wrong, give the right result."""
    for case in scope.ordinary(30):
        yield from (case.but(y_pred=(case.y_true + step) % _count(case)) for step in (0, 1))


@checks.add("extremes", Demand.RIGHT_VALUE)
def label_gaps(scope: Scope) -> Cases:
    """A label that occurs in neither column is no class, and puts no distance between two."""
    cases = [*scope.ordinary(40), *(_of_classes(scope, 30, 5) for _ in range(5))]
    if classes := scope.setting.classes:  # the greatest label takes the place of another
        gapped = np.where(
            np.arange(classes + 5) == classes - 2, classes - 1, np.arange(classes + 5)
        )
        return (renamed(case, gapped) for case in cases)
    return (case.then(Step(with_gaps, {"columns": [TRUTH, PREDICTION]})) for case in cases)


@checks.add("interface", Demand.RIGHT_VALUE)
def label_types(scope: Scope) -> Cases:
    """Labels may be booleans, whole floats, or integers of any width, and no product wraps."""
    count = scope.setting.classes or 20
    for dtype in (*INTEGER_TYPES, "float64", "float32"):
        for case in (scope.sample(8), _of_classes(scope, 900, count)):
            if _count(case) <= 127 or np.dtype(dtype).itemsize > 1:
                yield case.each_array(lambda rows, dtype=dtype: rows.astype(dtype))  # type: ignore[misc]
    for rows, dtype in product(past_every_threshold(scope), ("int8", "uint8")):
        if count <= 127:
            yield _of_classes(scope, rows, count).then(Step(steps.all_as_type, {"dtype": dtype}))
    for rows in (6, 600):
        yield _of_classes(scope, rows, 2).each_array(lambda labels: labels.astype(bool))
    for labels in ([0, 1, 2, 3], [0, 1, 256, -255], [0, 1, 2**32, 2**16 + 1]):
        for case in _only_in_one_column(scope, labels):
            yield case.each_array(lambda rows: rows.astype(bool) if rows.max() == 1 else rows)
            yield case.each_array(lambda rows: rows.astype("uint8") if rows.max() == 1 else rows)


@checks.add("interface", Demand.RIGHT_VALUE)
def other_labels(scope: Scope) -> Cases:
    """Labels need not start at 0 or follow each other, and are ordered as numbers."""
    for case in [*scope.ordinary(20), *(_of_classes(scope, 30, 5) for _ in range(3))]:
        k = np.arange(_count(case))
        for names in (1 + 4 * k**2, 1 - 7 * k, *(start + step * k for step, start in RENAMINGS)):
            yield renamed(case, names)


@checks.add("interface", Demand.RIGHT_VALUE)
def string_labels(scope: Scope) -> Cases:
    """Labels may be strings, also in an array of objects."""
    for case in scope.ordinary(20):
        if _count(case) <= len(WORDS):
            yield from (renamed(case, np.array(WORDS, dtype)) for dtype in (str, object))
    for words in LOOKALIKES:
        yield from _only_in_one_column(scope, words)


@checks.add("errors", Demand.REFUSED)
def nan_label(scope: Scope) -> Cases:
    """A label that is NaN or infinite is refused."""
    for name in (TRUTH, PREDICTION):
        yield from spoiled(scope, name, [np.nan, np.inf], rf"\b{scope.setting.names[name]} ")


@classes.add("errors", Demand.REFUSED)
def fractional_label(scope: Scope) -> Cases:
    """A label that is no whole number, such as a probability, is refused."""
    for name in (TRUTH, PREDICTION):
        yield from spoiled(scope, name, [0.5], rf"\b{scope.setting.names[name]} .*whole")


@classes.add("errors", Demand.REFUSED)
def empty(scope: Scope) -> Cases:
    """Empty input is refused, where scikit-learn means to refuse it."""
    yield invalid(scope.sample(2).take(slice(0)), rf"\b{truth_name(scope)} is empty")


@classes.add("errors", Demand.REFUSED)
def text_beside_numbers(scope: Scope) -> Cases:
    """Labels that are strings in one column and numbers in the other are refused."""
    case = scope.sample(6)
    for name in (TRUTH, PREDICTION):
        yield invalid(case.but(**{name: case.arrays[name].astype(str)}), r"strings.*numbers")


@classes.add("errors", Demand.REFUSED, strict=True)
def malformed(scope: Scope) -> Cases:
    """Numbers in an array of objects, complex numbers and scalars are refused as labels."""
    case = scope.sample(4)
    for name, shown in scope.setting.names.items():
        labels = case.arrays[name]
        for values in (labels.astype(object), labels + 0j, np.array(1)):
            yield invalid(case.but(**{name: values}), rf"\b{shown} ")


@classes.add("degenerate", Demand.SAME_CONVENTION)
def one_class(scope: Scope) -> Cases:
    """With one class in the truth, the predictions or both, the result is scikit-learn's."""
    columns = [([0, 0], [0, 0]), ([1, 1], [1, 1]), ([0, 0, 0], [0, 1, 1]), ([0, 1, 1], [1, 1, 1])]
    columns += [([1, 1], [0, 1]), ([0, 1], [0, 0]), ([1, 1], [0, 0]), ([1], [1]), ([0], [1])]
    for case, (y_true, y_pred) in product(scope.ordinary(15), columns):
        yield case.but(y_true=y_true, y_pred=y_pred)


@parts.add("invariants", Demand.OBEYS)
def names_of_parts(scope: Scope) -> Pairs:
    """Renaming the parts of either partition changes nothing."""
    for case in scope.ordinary(100):
        name, names = scope.pick([TRUTH, PREDICTION]), scope.random.permutation(_count(case))
        yield Pair(case, case.but(**{name: names[case.arrays[name]]}))


@parts.add("degenerate", Demand.SAME_CONVENTION)
def no_room_for_chance(scope: Scope) -> Cases:
    """With one part, a part a row, no pair or nothing shared, the result is scikit-learn's."""
    for case, rows in product(scope.ordinary(5), (2, 20, 1, 0)):
        kinds = (
            np.zeros(rows, int),
            np.arange(rows)[::-1],
            np.arange(rows) % 2,
            np.arange(rows) // 10,
        )
        yield from (case.but(y_true=one, y_pred=other) for one, other in product(kinds, kinds))


@symmetric.add("invariants", Demand.OBEYS)
def symmetry(scope: Scope) -> Pairs:
    """The two columns may change places."""
    return (Pair(c, c.but(y_true=c.y_pred, y_pred=c.y_true)) for c in scope.ordinary(60))


@parts.add("values", Demand.RIGHT_VALUE)
def unequal_counts(scope: Scope) -> Cases:
    """The partitions may have different numbers of parts, down to one and up to one a row."""
    for case in scope.ordinary(40):
        for parts in (case.y_pred // 2, 0 * case.y_pred, np.arange(case.rows)):
            yield from (case.but(y_pred=parts), case.but(y_true=parts, y_pred=case.y_true))
