"""ROC AUC: the laws particular to it, and its known wrong formulas."""

import numpy as np

from ...engine.judges import obeys, right_value, same_convention, same_warning
from ...model.case import Case
from ...oracles.roc_auc import ORACLE
from .. import wrong as faults
from ..checks import Cases, Checklist, Fault, Metric, Pair, Pairs
from ..laws import binary, every_metric, fixed_tolerance, ranking, weighted
from ..laws.binary import many_labelled, relabelled
from ..scope import Scope

checks = Checklist(
    binary.checks,
    binary.labelled,
    ranking.checks,
    every_metric.checks,
    weighted.checks,
    weighted.refuses_negative,
    fixed_tolerance.checks,
)


@checks.add("invariants", obeys)
def complement(scope: Scope) -> Pairs:
    """Swapping the classes gives 1 minus the area."""
    for case in scope.ordinary(40):
        yield Pair(case, case.but(y_true=1 - case.y_true), factor=-1, offset=1)


@checks.add("interface", right_value)
def other_labels(scope: Scope) -> Cases:
    """The greater of any two labels is the positive class."""
    for labels in ((-1, 1), (1, 2), (0, 2), (-1, 0), (3, 7), (-1.0, 1.0)):
        yield from (relabelled(case, *labels) for case in scope.ordinary(4))
    yield many_labelled(scope, 1, 2)


@checks.add("interface", right_value)
def string_labels(scope: Scope) -> Cases:
    """Of two strings, the later in the alphabet is the positive class."""
    return (relabelled(case, "ham", "spam") for case in scope.ordinary(4))


@checks.add("degenerate", same_convention)
def one_class(scope: Scope) -> Cases:
    """With one class, be it a single row, the result is NaN."""
    for label in (0, 1, 2):
        yield from (Case.of([label] * rows, scope.random.rand(rows)) for rows in (2, 1, 20))
    for y_true in ([0, 1, 0], [1, 0, 1]):
        yield Case.of(y_true, [0.2, 0.5, 0.7], sample_weight=[1.0, 0.0, 2.0])


@checks.add("warnings", same_warning)
def one_class_warning(scope: Scope) -> Cases:
    """A NaN for want of a class comes with scikit-learn's warning."""
    return (case for case in scope.judged_by(same_convention) if not case.keywords)


_right = faults.right_formula(ORACLE)


def _origin_lost(case: Case) -> float:
    top, positive = case.y_pred == case.y_pred.max(), case.y_true == case.y_true.max()
    shares = [np.average(top[rows], weights=case.weights[rows]) for rows in (positive, ~positive)]
    return _right(case) - float(shares[0] * shares[1]) / 2


METRIC = Metric(
    "roc_auc_score",
    ORACLE,
    checks,
    binary.sample,
    ("y_true", "y_score"),
    keywords=("sample_weight",),
    binary=True,
    faults=[
        *ranking.faults(_right),
        Fault("the curve does not start at the origin.", [_origin_lost]),
        Fault("an area below 0.5 is turned round.", [lambda c: max(_right(c), 1 - _right(c))]),
        Fault(
            "1 is taken as positive. For ROC AUC it is the greater label.",
            [lambda case: _right(case.but(y_true=case.y_true == 1))],
        ),
        *faults.of_any_metric(_right),
    ],
)
