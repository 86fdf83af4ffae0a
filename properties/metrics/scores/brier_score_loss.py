"""The Brier score: the mean squared gap between probability and outcome."""

from dataclasses import replace

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.classes import greater_label
from ....oracles.classification.class_scores import BRIER
from ....oracles.definitions import by_form
from ....oracles.libraries import metrics
from ....oracles.losses import mean_loss
from ....oracles.orderings.averaged import has_columns
from ... import wrong
from ...checks import Cases, Pair, Pairs
from ...domains.binary_scores import LABELS, POS_LABEL
from ...domains.probabilities import PROBABILITIES
from ...domains.samples import class_probabilities
from ...laws import fixed_tolerance, weighted
from ...laws.several_columns import checks as columns
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from . import _shared


def _classes_scored(case: Case) -> int:
    return 1 if case.options.get("scale_by_half", "auto") else 2


def _with_raw_labels(right: wrong.Right, case: Case) -> float:
    gaps = (case.y_true - case.y_pred) ** 2
    return float(_classes_scored(case) * gaps @ case.weights / case.weights.sum())


BINARY = mean_loss(
    metrics.brier_score_loss,
    lambda y, p: (y - p) ** 2,
    # scikit-learn also scores the other class, as 1 - p. That rounds the gap by up to one eps.
    terms=lambda y, p: (y + p) ** 2 + abs(y - p),
    truth=greater_label,
    factor=_classes_scored,
)
HALVED = Option("scale_by_half", "auto", (False, True))
HALVINGS = [{HALVED.name: value} for value in HALVED.values]
METRIC = Metric(
    "brier_score_loss",
    replace(PROBABILITIES, checks=PROBABILITIES.checks.without("errors.two_columns")),
    by_form(has_columns, BINARY, BRIER),
    ("y_true", "y_proba"),
    options=[POS_LABEL, LABELS, HALVED],
    laws=[
        *(weighted.accepts_negative, weighted.mean_of_rows, fixed_tolerance.checks),
        columns("multiclass", variants=HALVINGS),
        columns("two_column", widths=[2], variants=HALVINGS),
    ],
    multiclass=_shared.multiclass(
        "brier_score_loss", BRIER, _shared.LABELS, HALVED, bounds=(0, 2), wrong=wrong.OF_A_MEAN
    ),
    bounds=(0, 1),
    wrong={
        "both classes are scored, which doubles the result.": lambda right, c: 2 * right(c),
        "the square root is taken.": lambda right, c: right(c) ** 0.5,
        "labels are used as numbers, and not turned into 0 and 1.": _with_raw_labels,
        **wrong.OF_A_MEAN,
        **wrong.clipping("predictions are", "y_pred", ceiling=1),
    },
)


@METRIC.law("invariants", Demand.OBEYS)
def complement(scope: Scope) -> Pairs:
    """Swapping the classes, and each probability with its complement, changes nothing."""
    for case in scope.ordinary(100):
        coarse = case.but(y_pred=(case.y_pred * 1024).round() / 1024)
        yield Pair(coarse, coarse.but(y_true=1 - coarse.y_true, y_pred=1 - coarse.y_pred))


@METRIC.law("errors", Demand.REFUSED)
def two_columns(scope: Scope) -> Cases:
    """Two probabilities a row are refused if there are three classes."""
    yield Case.of([0, 1, 2, 1], [[0.5, 0.5], [0.25, 0.75], [0.75, 0.25], [0.0, 1.0]])


@METRIC.law("interface", Demand.RIGHT_VALUE, strict=True)
def one_hot_truth(scope: Scope) -> Cases:
    """Beside a column for each class, the truth may be one-hot."""
    for classes in (2, 3, 5):
        case = Case.made_by(
            class_probabilities, rows=12, seed=scope.seed(), classes=classes, is_coarse=False
        )
        yield case.but(y_true=np.eye(classes, dtype=np.int64)[case.y_true])


@METRIC.law("errors", Demand.REFUSED, strict=True)
def unknown_scaling(scope: Scope) -> Cases:
    """`scale_by_half` is "auto" or a boolean."""
    yield scope.sample(4).given(scale_by_half="never")
