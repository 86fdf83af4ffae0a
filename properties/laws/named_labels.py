"""Laws of `labels`, for the metrics whose truth and predictions are both labels."""

from itertools import product
from typing import Any

import numpy as np

from ...model.case import Case
from ...model.outcome import Demand
from ..checks import Cases, Checklist
from ..scope import Scope
from .every_metric import invalid
from .labels import renamed

shared = Checklist()
of_totals = Checklist()  # where each class is scored against all the others
of_tables = Checklist()  # where rows of other classes are dropped


def _averaged(scope: Scope, count: int) -> list[Case]:
    """The binary average ignores `labels`."""
    cases = (case for case in scope.ordinary(10 * count) if case.options.get("average") != "binary")
    return list(cases)[: len(scope.times(count))]


def long_tail(rows: int, seed: int) -> Any:
    """Half of the labels are 0 to 3, and each of the others is a class of its own."""
    random = np.random.RandomState(seed)
    is_common = random.rand(2, rows) < 0.5
    y_true, y_pred = np.where(is_common, random.randint(4, size=(2, rows)), np.arange(rows))
    return {"y_true": y_true, "y_pred": y_pred}


@of_totals.add_unusual("interface")
def labels_as_text(scope: Scope) -> Cases:
    """A number in `labels` names the class that is its text, and the reverse."""
    for case in _averaged(scope, 10):
        yield case.each_array(lambda rows: rows.astype(str)).given(labels=[1, 0])
        yield case.given(labels=["1", "0"])
        yield case.each_array(lambda rows: rows > 0).given(labels=["True", "False"])


@shared.add_unusual("interface")
def repeated_labels(scope: Scope) -> Cases:
    """A class that `labels` names twice has two scores. In a table, only its last place counts."""
    for case, labels in product(_averaged(scope, 10), ([0, 1, 0], [1, 1, 0, 9])):
        yield case.given(labels=labels)


@of_tables.add("extremes", Demand.RIGHT_VALUE, strict=True)
def few_of_many_classes(scope: Scope) -> Cases:
    """If `labels` names a few of 100,000 classes, no table of them all is made."""
    for rows, labels in product((600, 200_001), ([0, 1], [2, -5, 0, 2, 3])):
        case = Case.made_by(long_tail, rows=rows, seed=scope.seed())
        yield scope.with_options(case).given(labels=labels)


def _large_ids(scope: Scope, greatest: int, true: str, predicted: str) -> Cases:
    for case in _averaged(scope, 5):
        ids = renamed(case, greatest - np.sign(greatest) * np.arange(case.size + 1))
        yield ids.but(y_true=ids.y_true.astype(true), y_pred=ids.y_pred.astype(predicted))


@shared.add("interface", Demand.RIGHT_VALUE, strict=True)
def large_labels(scope: Scope) -> Cases:
    """Labels may be as large as their dtype holds, and of two dtypes below 2**53."""
    yield from _large_ids(scope, 2**53 - 1, "int64", "uint64")
    yield from _large_ids(scope, 2**62, "uint64", "uint64")
    for case in _averaged(scope, 5):
        yield case.each_array(lambda rows: rows * 2.0**60)
        yield case.but(y_true=case.y_true * 2**60, y_pred=case.y_pred.astype("int32"))


@shared.add("errors", Demand.REFUSED, strict=True)
def merged_labels(scope: Scope) -> Cases:
    """Labels of two dtypes that numpy would compare in float64 are refused from 2**53 on."""
    for settings in ((2**53, "int64", "uint64"), (-(2**53) - 1, "float64", "int64")):
        yield from (invalid(case, "same dtype") for case in _large_ids(scope, *settings))


@shared.add("errors", Demand.REFUSED, strict=True)
def malformed_labels(scope: Scope) -> Cases:
    """`labels` is one list of numbers or strings."""
    for case, labels in product(_averaged(scope, 1), ([0, None], [[0, 1]], [])):
        yield invalid(case.given(labels=labels), r"\blabels ")
