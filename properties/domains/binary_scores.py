"""Binary truth, and a score for each row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...model.case import DRAW, PREDICTION, TRUTH, Case
from .. import strategies
from ..checks import Checklist
from ..column import BINARY, SCORE, Column
from ..domain import Domain, Table, predictions_of
from ..laws import (
    binary,
    calibration,
    conventions,
    every_metric,
    ranking,
    real_predictions,
    weighted,
)
from ..option import Option
from ..scope import Scope
from .samples import scored_labels

POS_LABEL = Option("pos_label", None, (0, 1))
# These act only on a score for each of several classes or labels.
AVERAGE = Option(
    "average", "macro", ("micro", "weighted", "samples", None), ("mean",), not_judged=True
)
LABELS = Option("labels", None, ([0, 1],), not_judged=True)


def sample(scope: Scope, rows: int) -> Case:
    # The largest inputs have distinct scores, since approximations are exact on a coarse grid.
    decimals = 15 if rows > 60_000 else scope.pick([1, 1, 2, 15])
    prevalence = scope.pick([0.1, 0.3, 0.5, 0.8])
    return Case.made_by(
        scored_labels, rows=rows, seed=scope.seed(), prevalence=prevalence, decimals=decimals
    )


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    [labels], scores = table.classes(truth), predictions_of(table, predictions)
    is_one_a_class = scores.ndim == 2 and scores.shape[1] == len(np.unique(labels))
    if is_one_a_class and scores.shape[1] == 2:  # two members of an ensemble, unless so named
        are_named = set(table.classes_named(truth, predictions)) == {0, 1}
        is_one_a_class = are_named and labels.dtype.kind == "U"
    if is_one_a_class:
        scores = predictions_of(table, table.in_class_order(truth, predictions))
        return Case.of(labels, scores).with_axis(PREDICTION, "class")
    usual = [label for label, _ in Counter(labels.tolist()).most_common(2)]
    problem = f"is a third label, beside {' and '.join(map(repr, usual))}. The truth must be binary"
    table.refuse(truth, ~np.isin(labels, usual), problem)
    return Case.of(labels, scores)


OF_EVERY_BINARY = Checklist(
    binary.checks, every_metric.checks, real_predictions.checks, weighted.checks, binary.weighted
)
# Hypothesis inspects each new strategy before it draws from it.
_probabilities = cache(strategies.probabilities)


def ranked(*other_labels: tuple[int, int]) -> Domain:
    """For metrics that see only the order of the scores, and that also take these labels."""
    return Domain(
        [Column(TRUTH, BINARY, spellings=other_labels), Column(PREDICTION, SCORE)],
        Checklist(OF_EVERY_BINARY, binary.labelled, conventions.checks, ranking.checks),
        sample,
        lambda scope, rows: _probabilities(rows, rows),
        read,
        plainest={"prevalence": 0.4, "decimals": 15},
        classes=range(2, 3),
        second_axis=DRAW,
    )


BINARY_SCORES = ranked((-1, 1), (1, 2))
# For the maps that are fitted to turn scores into probabilities.
SCORES_TO_CALIBRATE = replace(
    ranked(),
    checks=Checklist(OF_EVERY_BINARY, weighted.refuses_negative, calibration.checks).without(
        "interface.returns_a_number"
    ),
    second_axis="",
)
