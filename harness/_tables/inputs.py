"""Turn a user's table of predictions into inputs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._job import DataFile
from ..engine.suite import Suite
from ..engine.user_data import Data
from ..model.case import Array, Case
from ..model.errors import CannotRun
from .table import Table, read_table

TRUTH_NAMES = ("y_true", "truth", "label", "y")
PREDICTION_NAMES = ("y_score", "y_pred", "y_proba", "prediction", "score")
USUAL_POWERS = (0, 1, 1.5, 2, 3)
MOST_GROUPS = 100_000


def read_data(file: DataFile, suite: Suite) -> list[Data]:
    """One entry for each power at which the data is compared."""
    table = read_table(file.path)
    truth = file.truth or _usual(table, TRUTH_NAMES, "--truth")
    predictions = file.prediction or [_usual(table, PREDICTION_NAMES, "--prediction")]
    case = _case(table, truth, predictions, suite)
    if file.weight:
        case = case.but(sample_weight=table.weights(file.weight))
    if file.pos_label is not None:
        case = case.but(pos_label=_label(file.pos_label, case.y_true))
    groups = _groups(table, file.group) if file.group else {}
    found = []
    for whole in _at_each_power(case, file.power, suite):
        power = f" at power {whole.keywords['power']:g}" if "power" in whole.keywords else ""
        parts = {name: whole.take(rows) for name, rows in groups.items()}
        found.append(Data(f"{file.path}{power}", whole, parts))
    return found


def _usual(table: Table, names: Sequence[str], option: str) -> str:
    found = [name for name in names if table.has(name)]
    if len(found) != 1:
        raise CannotRun(
            f"{table.path}: choose the {option[2:]} column with {option}. "
            f"Its columns are {', '.join(map(repr, table.names))}."
        )
    return found[0]


def _case(table: Table, truth: str, predictions: Sequence[str], suite: Suite) -> Case:
    metric = suite.metric
    if metric.takes_unjudged:
        y_true = table.judgements(truth)
    else:
        y_true = _two_labels(table, truth) if metric.binary else table.vector(truth)
    y_pred = np.column_stack([table.numbers(name) for name in predictions])
    if y_pred.shape[1] == 1 and suite.pool_scope.ordinary(1)[0].y_pred.ndim == 1:
        y_pred = y_pred.ravel()
    return replace(Case(y_true, y_pred), ensemble=metric.flattens and y_pred.ndim == 2)


def _two_labels(table: Table, name: str) -> Array:
    labels = table.labels(name)
    usual = [label for label, _ in Counter(labels.tolist()).most_common(2)]
    problem = f"is a third label, beside {' and '.join(map(repr, usual))}. The truth must be binary"
    table.refuse(name, ~np.isin(labels, usual), problem)
    return labels


def _label(text: str, y_true: Array) -> Any:
    labels = {str(label): label for label in np.unique(y_true).tolist()}
    if text not in labels:
        seen = ", ".join(map(repr, list(labels)[:5]))
        raise CannotRun(f"--pos-label is {text!r}, but the labels are {seen}.")
    return labels[text]


def _groups(table: Table, name: str) -> dict[str, Array]:
    names, codes, counts = np.unique(table.text(name), return_inverse=True, return_counts=True)
    if len(names) > MOST_GROUPS:
        raise CannotRun(
            f"{table.path}, column {name!r}: makes {len(names):,} groups, and the limit is "
            f"{MOST_GROUPS:,}. Choose a coarser column."
        )
    rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(counts)[:-1])
    return dict(zip(names, rows, strict=True))


def _at_each_power(case: Case, power: float | None, suite: Suite) -> list[Case]:
    """Without a power, each usual one that is supported and whose domain holds the data."""
    if "power" in suite.metric.fixed and power in (None, suite.only_power):
        return [case.but(power=suite.only_power)]
    if "power" not in suite.metric.keywords:
        if power is not None:
            raise CannotRun(f"{suite.metric.name} takes no --power.")
        return [case]
    if power is not None:
        return [case.but(power=power)]
    powers = [p for each in suite.power_ranges for p in each.landmarks()] or USUAL_POWERS
    cases = [case.but(power=each) for each in dict.fromkeys(powers)]
    return [each for each in cases if not suite.answers.reference(each).raised] or cases[:1]
