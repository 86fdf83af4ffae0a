"""ROC AUC: the share of pairs of a positive and a negative that are in order, a tie as half."""

import numpy as np

from ....model.case import WEIGHTS, Case
from ....model.outcome import Demand
from ....oracles.orderings.averaged import with_averages
from ....oracles.orderings.ranking import ROC_AUC
from ... import wrong, wrong_ranking
from ...checks import Cases, Pair, Pairs
from ...domains.binary_scores import AVERAGE, BINARY_SCORES, LABELS
from ...laws import binary, fixed_tolerance, several_columns, weighted
from ...metric import Metric
from ...option import Option, main
from ...scope import Scope
from ...wrong import Right
from . import _shared
from ._shared import multiclass


def _origin_lost(right: Right, case: Case) -> float:
    top, positive = case.y_pred == case.y_pred.max(), case.y_true == case.y_true.max()
    shares = [np.average(top[rows], weights=case.weights[rows]) for rows in (positive, ~positive)]
    return float(right(case) - shares[0] * shares[1] / 2)


ORACLE = with_averages(ROC_AUC)
AVERAGES = [{"average": average} for average in ("macro", "weighted", None, "micro", "samples")]
OF_SEVERAL_CLASSES = multiclass(
    "roc_auc_score",
    ORACLE,
    main("multi_class", "raise", ("ovr", "ovo"), also_called=("multiclass",)),
    main("average", "macro", ("macro", "weighted", None, "micro"), invalid=("samples", "mean")),
    _shared.LABELS,
    without=["interface.default_multi_class"],  # by default it refuses
    bounds=(0, 1),
    wrong={**wrong_ranking.OF_SEVERAL_CLASSES, **wrong.OF_WEIGHTS},
)
METRIC = Metric(
    "roc_auc_score",
    BINARY_SCORES,
    ORACLE,
    ("y_true", "y_score"),
    options=[
        Option(
            "max_fpr",
            None,
            (0.1, 0.5),
            more_values=(1, 0.25, 0.01, 0.999, 1 / 3, None),
            invalid=(0, 1.5, -0.1),
            continuous=True,
        ),
        AVERAGE,
        LABELS,
        Option("multi_class", "raise", ("ovr", "ovo"), ("all",), not_judged=True),
    ],
    laws=[
        *(binary.greater_is_positive, weighted.refuses_negative, fixed_tolerance.checks),
        several_columns.checks(
            "one_vs_rest",
            variants=[*AVERAGES[:4], {"max_fpr": 1}],
            always={"multi_class": "ovr"},
            refused={"max_fpr": 0.5, "multi_class": "raise"},
        ),
        several_columns.checks(
            "one_vs_one",
            variants=AVERAGES[:2],
            always={"multi_class": "ovo"},
            refused={"average": "micro"},
        ),
        several_columns.checks(
            "multilabel",
            variants=[*AVERAGES, {"max_fpr": 0.5}],
            is_multilabel=True,
        ),
    ],
    multiclass=OF_SEVERAL_CLASSES,
    bounds=(0, 1),
    wrong={
        **wrong_ranking.WRONG,
        "the curve does not start at the origin.": _origin_lost,
        "an area below 0.5 is turned round.": lambda right, c: max(right(c), 1 - right(c)),
        "1 is taken as positive. For ROC AUC it is the greater label.": (
            lambda right, case: right(case.but(y_true=case.y_true == 1))
        ),
    },
)


@METRIC.law("invariants", Demand.OBEYS)
def complement(scope: Scope) -> Pairs:
    """Swapping the classes gives 1 minus the area."""
    for case in scope.ordinary(40):
        yield Pair(case, case.but(y_true=1 - case.y_true), factor=-1, offset=1)


@METRIC.law("interface", Demand.RIGHT_VALUE)
def string_labels(scope: Scope) -> Cases:
    """Of two strings, the later in the alphabet is the positive class."""
    return (binary.relabelled(case, "ham", "spam") for case in scope.ordinary(4))


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def one_class(scope: Scope) -> Cases:
    """With one class, be it a single row, the result is NaN."""
    yield Case.of([0, 0], [0.1, 0.9])
    for label in (1, 0, 2):
        yield from (Case.of([label] * rows, scope.random.rand(rows)) for rows in (2, 1, 20))
    for y_true in ([0, 1, 0], [1, 0, 1]):
        yield Case.of(y_true, [0.2, 0.5, 0.7], sample_weight=[1.0, 0.0, 2.0])


@METRIC.law("warnings", Demand.SAME_WARNING)
def one_class_warning(scope: Scope) -> Cases:
    """A NaN for want of a class comes with scikit-learn's warning."""
    return (case for case in scope.judged_by(Demand.SAME_CONVENTION) if WEIGHTS not in case.arrays)
