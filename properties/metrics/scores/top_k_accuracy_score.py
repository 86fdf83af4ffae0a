"""Top-k accuracy: the share of rows whose class is among the k with the highest scores."""

from dataclasses import replace
from itertools import product

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.arithmetic import FLOATS
from ....oracles.classification.class_scores import TOP_K, no_tie_decides, top_k
from ... import wrong
from ...checks import Cases
from ...domains import layouts
from ...domains.class_scores import scores_by_class
from ...further import Further
from ...metric import Metric
from ...option import main, places_in_a_row
from ...scope import Scope
from ._shared import LABELS, NORMALIZE

DOMAIN = scores_by_class(layouts.TABLE, are_margins=True, fewest=3)
CHECKS = DOMAIN.checks.amended(
    "invariants.class_order",  # a tie goes by the order of the columns
    lambda check: check.provided(no_tie_decides, "no tie decides whether a row is right"),
)
METRIC = Metric(
    "top_k_accuracy_score",
    replace(DOMAIN, checks=CHECKS),
    TOP_K,
    ("y_true", "y_score"),
    options=[
        main("k", 2, (1, 2, 3), more_values=(5,), invalid=(0, -1, 1.5), sized=places_in_a_row),
        NORMALIZE,
        LABELS,
    ],
    bounds=(0, 1),
    labels_option="labels",
    wrong={
        "low scores are ranked first.": lambda right, case: right(case.but(y_pred=-case.y_pred)),
        "one class too many is taken.": (
            lambda right, case: right(case.given(k=case.options.get("k", 2) + 1))
        ),
        "of tied classes, scikit-learn ranks the later one first.": [
            lambda right, case, ties=ties: top_k(case, FLOATS, ties=ties, **case.options)
            for ties in (np.less, np.not_equal, lambda a, b: a < 0)
        ],
        **wrong.PERCENT,
        **wrong.OF_WEIGHTS,
    },
)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def tied_classes(scope: Scope) -> Cases:
    """Of classes with equal scores, the later one ranks first."""
    for case, k in product(scope.ordinary(15), (1, 2)):
        tied = case.but(y_pred=(case.y_pred > 0.5) * 1.0)
        yield tied.given(k=k) if "k" in case.options else tied


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def more_than_the_classes(scope: Scope) -> Cases:
    """If k is more than the number of classes, the result is 1."""
    return (case.given(k=case.y_pred.shape[1] + 1) for case in scope.ordinary(10))


def _binary(scope: Scope) -> Cases:
    for scores, k in product(([0.2, 0.7, 0.4, 0.9, 0.5], [-2, 0.3, -0.5, 4, 0]), (1, 2)):
        yield Case.of([0, 1, 1, 0, 0], scores).given(k=k)


@METRIC.law("interface", Demand.RIGHT_VALUE)
@Further("binary", _binary).if_claimed
def positive_class_only(scope: Scope) -> Cases:
    """One score a row is cut at 0.5 if it is a probability, and otherwise at 0."""
    return _binary(scope)
