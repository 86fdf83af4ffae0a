"""Precision, recall, F-beta and support, for each class or averaged."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from ....model.case import Case
from ....model.errors import NotApplicable
from ....model.outcome import Demand
from ....model.recipe import Step
from ....oracles.labels import PRECISION_RECALL_FSCORE
from ... import wrong
from ...checks import Cases, Pair, Pairs
from ...domains.class_labels import CLASS_LABELS
from ...laws.labels import renamed
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from ...wrong import Right


def two_classes(data: Any) -> Any:
    return {**data, "y_true": data["y_true"] % 2, "y_pred": data["y_pred"] % 2}


def _for_average(average: Any) -> Sequence[Step]:
    return [Step(two_classes, {})] if average == "binary" else []


AVERAGE = Option(
    "average",
    None,
    (None, "macro", "weighted", "micro", "binary"),
    invalid=("mean", "samples"),  # the second is for multilabel input alone
    everywhere=True,
    prepares=_for_average,
)
ZERO_DIVISION = Option("zero_division", "warn", (1, np.nan), more_values=(0,), group="degenerate")


def _f_of_the_means(right: Right, case: Case) -> Any:
    precision, recall, _, support = right(case)
    square = case.options.get("beta", 1) ** 2
    whole = square * precision + recall
    return precision, recall, (1 + square) * precision * recall / np.where(whole, whole, 1), support


def _of_true_labels_only(right: Right, case: Case) -> Any:
    return right(case.given(labels=case.options.get("labels") or np.unique(case.y_true).tolist()))


def _other_rows_dropped(right: Right, case: Case) -> Any:
    labels = case.options.get("labels") or np.union1d(case.y_true, case.y_pred)
    return right(case.take(np.isin(case.y_true, labels) & np.isin(case.y_pred, labels)))


def _beta_not_squared(right: Right, case: Case) -> Any:
    return right(case.given(beta=case.options.get("beta", 1) ** 0.5))


METRIC = Metric(
    "precision_recall_fscore_support",
    CLASS_LABELS,
    PRECISION_RECALL_FSCORE,
    ("y_true", "y_pred"),
    options=[
        AVERAGE,
        Option(
            "labels",
            None,
            ([1, 0], [0, 1, 2, 9]),
            more_values=([0, 1], [1], [2, 0], [2, 1, 0]),
            group="values",
        ),
        Option(
            "beta",
            1.0,
            (2, 0.5),
            more_values=(0, 1, 3.5, np.inf),
            invalid=(-1,),
            group="values",
            continuous=True,
        ),
        Option("pos_label", 1),
        ZERO_DIVISION,
        Option("warn_for", ("precision", "recall", "f-score"), [("recall",)], not_judged=True),
    ],
    without=["interface.returns_a_number", "invariants.replication", "weights.scale"],
    labels_option="labels",
    wrong={
        "F is taken of the mean precision and recall. It is the mean of each class's F.": (
            _f_of_the_means
        ),
        "classes that are only predicted are left out.": _of_true_labels_only,
        "rows of labels that are not asked for are dropped. They are still errors.": (
            _other_rows_dropped
        ),
        "beta is not squared.": _beta_not_squared,
        **wrong.OF_WEIGHTS,
    },
)
SCORES = "^[012]$"  # the support grows with the rows and their weights


@METRIC.law("invariants", Demand.OBEYS)
def repeated_rows(scope: Scope) -> Pairs:
    """Repeating every row the same number of times changes no score."""
    for case in scope.ordinary(60):
        yield Pair(case, case.take(np.tile(np.arange(case.rows), 3)), fields=SCORES)


@METRIC.law("weights", Demand.OBEYS)
def scaled_weights(scope: Scope) -> Pairs:
    """Multiplying every weight by one number changes no score."""
    for case in scope.ordinary(40):
        weights, factor = scope.random.uniform(0.1, 3, case.rows), 2.0 ** scope.pick([-60, -9, 60])
        twin = case.but(sample_weight=weights * factor)
        yield Pair(case.but(sample_weight=weights), twin, fields=SCORES)


def _binary(scope: Scope) -> list[Case]:
    if "binary" not in scope.setting.choices(AVERAGE):
        raise NotApplicable("the function has no binary average")
    return [AVERAGE.set(case, "binary") for case in scope.ordinary(10)]


@METRIC.law("interface", Demand.RIGHT_VALUE)
def pos_label(scope: Scope) -> Cases:
    """For the binary average, `pos_label` names the class that is scored."""
    for case in _binary(scope):
        yield case.given(pos_label=0)
        for names in (np.array([5, -1]), np.array(["spam", "ham"])):
            yield renamed(case, names).given(pos_label=scope.pick(names.tolist()))
    yield AVERAGE.set(scope.sample(140_001), "binary").given(pos_label=0)


@METRIC.law("errors", Demand.REFUSED)
def not_binary(scope: Scope) -> Cases:
    """The binary average refuses a third class, and a `pos_label` that is neither of the two."""
    for case in _binary(scope):
        yield from (case.but(y_pred=np.append(case.y_pred[1:], 2)), case.given(pos_label=2))


def _with_zero_divisions(scope: Scope) -> Cases:
    rows = [([0, 1], [0, 2]), ([0, 0], [0, 1]), ([0, 1, 1], [0, 0, 0]), ([0, 0], [0, 0])]
    rows += [([1, 1], [1, 1]), ([0, 1, 2, 2], [1, 1, 2, 1]), ([0, 2, 2], [0, 2, 0]), ([1], [0])]
    cases = [Case.of(y_true, y_pred) for y_true, y_pred in rows]
    cases.append(Case.of([0, 1, 1], [0, 1, 0], sample_weight=[0.0, 1.0, 2.0]))
    cases.append(Case.of([0, 1, 1], [0, 1, 0]).given(labels=[0, 1, 2]))
    averages = scope.setting.choices(AVERAGE)
    for case in cases:
        yield from [AVERAGE.set(case, average) for average in averages] or [case]


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def absent_classes(scope: Scope) -> Cases:
    """A class that is never predicted, or never true, still counts. Its 0 / 0 is 0."""
    return _with_zero_divisions(scope)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def zero_division(scope: Scope) -> Cases:
    """`zero_division` is the value of 0 / 0. A NaN is left out of an average."""
    fills = scope.setting.choices(ZERO_DIVISION, [0, *ZERO_DIVISION.values])
    if not fills:
        raise NotApplicable("the function takes no zero_division")
    for case, fill in product(_with_zero_divisions(scope), fills):
        yield case.given(zero_division=fill)


@METRIC.law("warnings", Demand.SOME_WARNING)
def zero_division_warning(scope: Scope) -> Cases:
    """A 0 / 0 comes with a warning, unless `zero_division` is given."""
    return scope.judged_by(Demand.SAME_CONVENTION)
