"""1 minus the Brier score over that of predicting the share of each class."""

from ....model.outcome import Demand
from ....oracles.classification.class_scores import D2_BRIER
from ...checks import Cases
from ...laws.class_scores import with_labels
from ...option import Option
from ...scope import Scope
from ._shared import LABELS, skill

METRIC = skill("d2_brier_score", D2_BRIER, options=[LABELS, Option("pos_label", None)])


@METRIC.law("interface", Demand.RIGHT_VALUE)
def pos_label(scope: Scope) -> Cases:
    """`pos_label` names the class whose probability a vector holds."""
    cases = (case for case in with_labels(scope, 40) if case.y_pred.ndim == 1)
    return (case.given(pos_label=label) for case in cases for label in (0, 1))
