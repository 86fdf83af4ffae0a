"""Average precision: the laws particular to it, and its known wrong formulas."""

import numpy as np

from ...engine.judges import refused, right_value, same_convention, same_warning
from ...model.case import Array, Case
from ...oracles.average_precision import ORACLE
from .. import wrong as faults
from ..checks import Cases, Checklist, Fault, Metric
from ..laws import binary, every_metric, fixed_tolerance, ranking, weighted
from ..laws.binary import many_labelled, relabelled
from ..laws.every_metric import invalid
from ..scope import Scope

checks = Checklist(
    binary.checks,
    binary.labelled,
    ranking.checks,
    every_metric.checks,
    weighted.checks,
    weighted.accepts_negative,
    fixed_tolerance.checks,
)


@checks.add("interface", right_value)
def other_labels(scope: Scope) -> Cases:
    """1 is the positive class among any two labels, also in {1, 2}."""
    for other in (-1, 2, 7, -1.0):
        yield from (relabelled(case, other, 1) for case in scope.ordinary(6))
    yield many_labelled(scope, 2, 1)


@checks.add("interface", right_value)
def pos_label(scope: Scope) -> Cases:
    """`pos_label` names the positive class, which may be 0 or a string."""
    for negative, positive in ((1, 0), (1, 2), (5, -1), ("ham", "spam"), ("b", "a"), (True, False)):
        for case in scope.ordinary(4):
            yield relabelled(case, negative, positive, pos_label=positive)
    words = relabelled(scope.sample(6), "no", "yes", pos_label="yes")
    yield words.but(y_true=words.y_true.astype(object))
    yield many_labelled(scope, 1, 0, pos_label=0)


@checks.add("degenerate", same_convention)
def no_positives(scope: Scope) -> Cases:
    """With no positive the result is 0."""
    for label in (0, -1, 2):
        yield from (Case.of([label] * rows, scope.random.rand(rows)) for rows in (2, 1, 20))
    yield Case.of([0, 1, 0], [0.2, 0.5, 0.7], sample_weight=[1.0, 0.0, 2.0])
    yield Case.of([1, 1], [0.25, 0.75], pos_label=0)


@checks.add("degenerate", same_convention)
def no_negatives(scope: Scope) -> Cases:
    """With only positives, be it a single row, the result is 1."""
    for rows in (2, 1, 20):
        yield Case.of([1] * rows, scope.random.rand(rows).round(1))
    yield Case.of([1, 0, 1], [0.2, 0.5, 0.7], sample_weight=[1.0, 0.0, 2.0])
    yield Case.of([0, 0], [0.25, 0.75], pos_label=0)


@checks.add("errors", refused)
def positive_label_absent(scope: Scope) -> Cases:
    """Two labels of which neither is the positive one are refused."""
    case = scope.sample(4)
    for labels in ((0, 2), (-1, 0), ("a", "b")):
        yield invalid(relabelled(case, *labels), r"\bpos_label=1 ")
    yield invalid(case.but(pos_label=2), r"\bpos_label=2 .*\[0, 1\]")
    yield invalid(case.but(pos_label=None), r"\bpos_label must")


@checks.add("errors", refused, strict=True)
def text_scores(scope: Scope) -> Cases:
    """Scores given as text are refused, since text sorts otherwise."""
    for dtype in (str, object):
        yield invalid(Case.of([0, 1], np.array(["9", "10"], dtype)), r"\by_score .*text")


@checks.add("warnings", same_warning)
def no_positives_warning(scope: Scope) -> Cases:
    """A result of 0 for want of positives comes with scikit-learn's warning."""
    return scope.judged_by(same_convention)


def _curve(case: Case) -> tuple[Array, Array]:
    """Recall and precision at each distinct score, from the top."""
    flagged = (case.y_pred >= np.unique(case.y_pred)[::-1, np.newaxis]) * case.weights
    found = flagged @ (case.y_true == 1)
    return found / found[-1], found / flagged.sum(axis=1)


def _trapezoid(case: Case, start: float | None) -> float:
    """From recall 0 at the precision `start`, or at the first one if that is None."""
    recall, precision = _curve(case)
    before = np.append(precision[0] if start is None else start, precision[:-1])
    return float(np.diff(recall, prepend=0) @ (precision + before) / 2)


def _trapezoid_from_first_point(case: Case) -> float:
    recall, precision = _curve(case)
    return float(np.diff(recall) @ (precision[1:] + precision[:-1]) / 2)


def _interpolated(case: Case) -> float:
    recall, precision = _curve(case)
    return float(np.diff(recall, prepend=0) @ np.maximum.accumulate(precision[::-1])[::-1])


_right = faults.right_formula(ORACLE)

METRIC = Metric(
    "average_precision_score",
    ORACLE,
    checks,
    binary.sample,
    ("y_true", "y_score"),
    keywords=("sample_weight", "pos_label"),
    binary=True,
    faults=[
        *ranking.faults(_right),
        Fault(
            "the area is a trapezoid sum. Average precision is a step sum.",
            [
                lambda case: _trapezoid(case, 1),
                lambda case: _trapezoid(case, 0),
                lambda case: _trapezoid(case, None),
                _trapezoid_from_first_point,
            ],
        ),
        Fault("precision is interpolated. Average precision takes it as it is.", [_interpolated]),
        Fault(
            "the greater label is taken as positive. It is 1, unless pos_label says otherwise.",
            [lambda case: _right(case.but(pos_label=case.y_true.max().item()))],
        ),
        Fault(
            "every label but 0 is taken as positive.",
            [lambda case: _right(case.but(y_true=case.y_true != 0))],
        ),
        *faults.of_any_metric(_right),
    ],
)
