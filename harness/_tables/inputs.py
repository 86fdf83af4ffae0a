"""Turn a user's table of predictions into inputs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._job import DataFile
from ..engine.suite import Suite
from ..engine.user_data import Data
from ..model.case import DRAW, PREDICTION, Array, Case
from ..model.errors import CannotRun
from .files import read_table
from .table import Table

TRUTH_NAMES = ("y_true", "truth", "label", "y")
PREDICTION_NAMES = ("y_score", "y_pred", "y_proba", "prediction", "score")
MOST_GROUPS = 100_000


def read_data(file: DataFile, suite: Suite) -> list[Data]:
    """One entry for each setting of the options at which the data is compared."""
    wanted = [
        *([file.truth] if file.truth else TRUTH_NAMES),
        *(file.prediction or PREDICTION_NAMES),
    ]
    table = read_table(file.path, [*wanted, *filter(None, (file.weight, file.group))])
    domain = suite.metric.domain
    truth = file.truth or _usual(table, TRUTH_NAMES, "--truth")
    predictions = file.prediction or [_usual(table, PREDICTION_NAMES, "--prediction")]
    case = domain.read(table, truth, predictions)
    if domain.second_axis == DRAW and case.y_pred.ndim == 2 and not case.axes:
        case = case.with_axis(PREDICTION, DRAW)
    if file.weight:
        case = case.but(sample_weight=table.weights(file.weight))
    groups = _groups(table, file.group) if file.group else {}
    found = []
    for whole in _at_each_setting(_with_given_options(case, file, suite), suite):
        at = "".join(f" at {name} {value}" for name, value in whole.options.items())
        parts = {name: whole.take(rows) for name, rows in groups.items()}
        found.append(Data(f"{file.path}{at}", whole, parts))
    return found


def _with_given_options(case: Case, file: DataFile, suite: Suite) -> Case:
    for name, value in file.options.items():
        flag = f"--{name.replace('_', '-')}"
        is_its_own = name in suite.metric.fixed and suite.supports(name, value)
        if name not in suite.metric.keywords and not is_its_own:
            raise CannotRun(f"{suite.metric.name} takes no {flag}.")
        value = _label(flag, value, case.y_true) if isinstance(value, str) else value
        case = case.given(**{name: value})
    return case


def _at_each_setting(case: Case, suite: Suite) -> list[Case]:
    """Each usual or claimed value of the main options, at which the reference takes the data."""
    cases = [case]
    for option in suite.metric.options:
        claimed = suite.claims.landmarks(option.name)
        usual = suite.choices(option, option.data_values) if option.everywhere else []
        if option.name not in case.options and (values := claimed or usual):
            cases = [each.given(**{option.name: value}) for each in cases for value in values]
    return [each for each in cases if not suite.answers.reference(each).raised] or cases[:1]


def _usual(table: Table, names: Sequence[str], option: str) -> str:
    found = [name for name in names if table.has(name)]
    if len(found) != 1:
        raise CannotRun(
            f"{table.path}: choose the {option[2:]} column with {option}. "
            f"Its columns are {', '.join(map(repr, table.names))}."
        )
    return found[0]


def _label(flag: str, text: str, y_true: Array) -> Any:
    labels = {str(label): label for label in np.unique(y_true).tolist()}
    if text not in labels:
        seen = ", ".join(map(repr, list(labels)[:5]))
        raise CannotRun(f"{flag} is {text!r}, but the labels are {seen}.")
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
