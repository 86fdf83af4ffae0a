"""Histories: rows in the order of time, with a score, and a label that may be missing."""

from collections.abc import Sequence

import numpy as np

from ...model.case import PREDICTION, TRUTH, Case
from .. import strategies
from ..axes import PLAIN, Axis, Feature, feature
from ..checks import Checklist
from ..column import BINARY, SCORE, Column
from ..domain import Domain, Table, predictions_of
from ..generator import steps
from . import drift, errors, histories, laws, reading, values


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    return Case.of(table.judgements(truth), predictions_of(table, predictions))


_AS_FLOATS = feature("", steps.as_type, column=TRUTH, dtype="float64").steps
_UNJUDGED = feature(
    "unjudged rows", steps.mostly, columns=[TRUTH], value=np.nan, share=0.3, seed=0
).steps

HISTORIES = Domain(
    [Column(TRUTH, BINARY), Column(PREDICTION, SCORE)],
    Checklist(values.checks, laws.checks, errors.checks, reading.checks, drift.checks),
    histories.sample,
    lambda scope, rows: strategies.probabilities(rows, rows),
    read,
    more_axes=lambda scope: [Axis([PLAIN, Feature([*_AS_FLOATS, *_UNJUDGED])])],
    classes=range(2, 3),
    in_pairs_to=0,
)
