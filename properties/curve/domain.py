"""Histories: rows in the order of time, with a score, and a label that may be missing."""

from collections.abc import Sequence

import numpy as np

from ...model.case import PREDICTION, TRUTH, Case
from .. import strategies
from ..axes import PLAIN, Axis, Feature, feature
from ..checks import Checklist
from ..domain import Domain, Table, predictions_of
from ..domains import binary_scores, steps
from . import drift, errors, histories, laws, reading, values


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    return Case.of(table.judgements(truth), predictions_of(table, predictions))


_AS_FLOATS = feature("", steps.as_type, column=TRUTH, dtype="float64").steps
_UNJUDGED = feature(
    "unjudged rows", steps.mostly, column=TRUTH, value=np.nan, share=0.3, seed=0
).steps
_FLOAT32 = feature("float32 throughout", steps.all_as_type, "interface.dtypes", dtype="float32")

HISTORIES = Domain(
    lambda scope, rows: strategies.probabilities(rows, rows),
    histories.sample,
    Checklist(values.checks, laws.checks, errors.checks, reading.checks, drift.checks),
    lambda scope: [
        *(binary_scores.TIES, binary_scores.BALANCE),
        Axis([PLAIN, Feature([*_AS_FLOATS, *_UNJUDGED])]),
        Axis([PLAIN, _FLOAT32], "interface"),
    ],
    [
        steps.bad_cell(PREDICTION, np.nan, "errors.nan_prediction"),
        steps.bad_cell(PREDICTION, np.inf, "errors.infinite_prediction"),
        steps.bad_cell(TRUTH, 2, "errors.third_label"),
    ],
    read,
    labels=(TRUTH,),
    classes=range(2, 3),
    in_pairs_to=0,
)
