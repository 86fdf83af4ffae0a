"""Average precision: over distinct scores from the top, recall gained times precision there."""

from dataclasses import replace
from functools import partial

import numpy as np

from ....model.case import Array, Case
from ....model.outcome import Demand
from ....oracles.orderings.averaged import with_averages
from ....oracles.orderings.ranking import AVERAGE_PRECISION
from ... import wrong, wrong_ranking
from ...checks import Cases
from ...domains.binary_scores import AVERAGE, BINARY_SCORES, POS_LABEL
from ...laws import binary, fixed_tolerance, several_columns, weighted
from ...laws.binary import many_labelled, relabelled
from ...laws.every_metric import invalid
from ...metric import Metric
from ...option import main
from ...scope import Scope
from ...wrong import Right
from ._shared import multiclass


def _curve(case: Case) -> tuple[Array, Array]:
    """Recall and precision at each distinct score, from the top."""
    places = np.unique(case.y_pred, return_inverse=True)[1]
    flagged = np.bincount(places, case.weights)[::-1].cumsum()
    found = np.bincount(places, case.weights * (case.y_true == 1))[::-1].cumsum()
    return found / found[-1], found / flagged


def _trapezoid(start: float | None, right: Right, case: Case) -> float:
    """From recall 0 at the precision `start`, or at the first one if that is None."""
    recall, precision = _curve(case)
    before = np.append(precision[0] if start is None else start, precision[:-1])
    return float(np.diff(recall, prepend=0) @ (precision + before) / 2)


def _trapezoid_from_first_point(right: Right, case: Case) -> float:
    recall, precision = _curve(case)
    return float(np.diff(recall) @ (precision[1:] + precision[:-1]) / 2)


def _interpolated(right: Right, case: Case) -> float:
    recall, precision = _curve(case)
    return float(np.diff(recall, prepend=0) @ np.maximum.accumulate(precision[::-1])[::-1])


ORACLE = with_averages(AVERAGE_PRECISION)
AVERAGES = [{"average": average} for average in (AVERAGE.default, *AVERAGE.values)]
OF_SEVERAL_CLASSES = multiclass(
    "average_precision_score",
    ORACLE,
    main("average", "macro", ("macro", "weighted", None, "micro"), more_values=("samples",)),
    without=["interface.labels", "errors.outside_unit_interval"],
    bounds=(0, 1),
    wrong=wrong.OF_WEIGHTS,
)
METRIC = Metric(
    "average_precision_score",
    BINARY_SCORES,
    ORACLE,
    ("y_true", "y_score"),
    options=[replace(POS_LABEL, default=1), AVERAGE],
    laws=[
        *(binary.named_positive, weighted.accepts_negative, fixed_tolerance.checks),
        several_columns.checks("multiclass", variants=AVERAGES, refused={"pos_label": 0}),
        several_columns.checks(
            "multilabel", variants=AVERAGES, is_multilabel=True, refused={"pos_label": 0}
        ),
    ],
    multiclass=OF_SEVERAL_CLASSES,
    bounds=(0, 1),
    wrong={
        **wrong_ranking.WRONG,
        "the area is a trapezoid sum. Average precision is a step sum.": [
            *(partial(_trapezoid, start) for start in (1, 0, None)),
            _trapezoid_from_first_point,
        ],
        "precision is interpolated. Average precision takes it as it is.": _interpolated,
        "the greater label is taken as positive. It is 1, unless pos_label says otherwise.": (
            lambda right, case: right(case.given(pos_label=max(case.y_true.tolist())))
        ),
        "every label but 0 is taken as positive.": (
            lambda right, case: right(case.but(y_true=case.y_true != 0))
        ),
    },
)


@METRIC.law("interface", Demand.RIGHT_VALUE)
def other_labels(scope: Scope) -> Cases:
    """1 is the positive class among any two labels, also in {1, 2}."""
    yield from (Case.of([-1, 1], [0.9, 0.1]), Case.of([1, 2], [0.1, 0.9]))
    for other in (-1, 2, 7, -1.0):
        yield from (relabelled(case, other, 1) for case in scope.ordinary(6))
    yield many_labelled(scope, 2, 1)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def no_positives(scope: Scope) -> Cases:
    """With no positive the result is 0."""
    for label in (0, -1, 2):
        yield from (Case.of([label] * rows, scope.random.rand(rows)) for rows in (2, 1, 20))
    yield Case.of([0, 1, 0], [0.2, 0.5, 0.7], sample_weight=[1.0, 0.0, 2.0])
    yield Case.of([1, 1], [0.25, 0.75]).given(pos_label=0)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def no_negatives(scope: Scope) -> Cases:
    """With only positives, be it a single row, the result is 1."""
    for rows in (2, 1, 20):
        yield Case.of([1] * rows, scope.random.rand(rows).round(1))
    yield Case.of([1, 0, 1], [0.2, 0.5, 0.7], sample_weight=[1.0, 0.0, 2.0])
    yield Case.of([0, 0], [0.25, 0.75]).given(pos_label=0)


@METRIC.law("errors", Demand.REFUSED)
def positive_label_absent(scope: Scope) -> Cases:
    """Two labels of which neither is the positive one are refused."""
    case = scope.sample(4)
    for labels in ((0, 2), (-1, 0), ("a", "b")):
        yield invalid(relabelled(case, *labels), r"\bpos_label=1 ")
    yield invalid(case.given(pos_label=2), r"\bpos_label=2 .*\[0, 1\]")
    yield invalid(case.given(pos_label=None), r"\bpos_label must")


@METRIC.law("errors", Demand.REFUSED, strict=True)
def text_scores(scope: Scope) -> Cases:
    """Scores given as text are refused, since text sorts otherwise."""
    for dtype in (str, object):
        yield invalid(Case.of([0, 1], np.array(["9", "10"], dtype)), r"\by_score .*text")


@METRIC.law("warnings", Demand.SAME_WARNING)
def no_positives_warning(scope: Scope) -> Cases:
    """A result of 0 for want of positives comes with scikit-learn's warning."""
    return scope.judged_by(Demand.SAME_CONVENTION)
