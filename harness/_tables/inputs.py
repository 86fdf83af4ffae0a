"""Turn a user's table of predictions into inputs."""

from collections.abc import Mapping, Sequence
from inspect import Signature
from pathlib import Path
from typing import Any

import numpy as np

from .._candidate import DataFile
from ..engine.matching.bindings import says
from ..engine.options import KERNEL, TABLES, Options
from ..engine.plan.suite import Suite
from ..engine.plan.user_data import Data
from ..model.case import DRAW, PREDICTION, TRUTH, Array, Case
from ..model.errors import CannotRun
from ..properties import inputs
from ..properties.column import GRADES, IDS
from ..properties.domain import read_any
from ..properties.metric import Metric
from .cell_text import key_of, label_key
from .files import read_table
from .named import cells_of, read_named, wanted_by
from .queries import (
    GRADE,
    ITEM,
    QUERY,
    RANK,
    SCORE,
    of_a_long_table,
    of_trec_files,
    refuse_a_lone_run,
)
from .table import Table
from .totals import refuse_totals

TRUTH_NAMES = ("y_true", "truth", "label", "y")
PREDICTION_NAMES = ("y_score", "y_pred", "y_proba", "prediction", "score")
MOST_GROUPS = 100_000


def read_data(file: DataFile, suite: Suite) -> list[Data]:
    """One entry for each setting of the options at which the data is compared."""
    domain, optional = suite.metric.domain, [name for name in (file.weight, file.group) if name]
    is_of_queries = [column.kind for column in domain.columns] == [IDS, GRADES]
    if file.qrels and not is_of_queries:
        raise CannotRun(f"{suite.metric.name} takes no --qrels, which is for ranked ids.")
    if is_of_queries:
        return _at_each(
            _with_given_options(_queries(file, suite), file, suite), suite, str(file.path), {}
        )
    if domain.read:
        table, truth, predictions = _with_truth(file, domain.has_rows)
        case = domain.read(table, truth, predictions)
    else:
        table, titles = _with_titles(file, suite.metric, optional)
        truth, predictions, own = "", [], suite.metric.definition
        unpaired = [*suite.metric.positional] * bool(own and own.unpaired)
        case = read_named(table, titles, domain.columns, domain.is_inferred, unpaired)
    refuse_totals(
        table, [v for v in case.arrays.values() if v.dtype != object and len(v) == case.rows]
    )
    if domain.second_axis == DRAW and case.y_pred.ndim == 2 and not case.axes:
        case = case.with_axis(PREDICTION, DRAW)
    if file.weight:
        case = case.but(sample_weight=table.weights(file.weight))
    groups = _groups(table, file.group) if file.group else {}
    case, origin = _with_given_options(case, file, suite), str(file.path)
    if (
        domain.labels == (TRUTH,)
        and not domain.is_named
        and "pos_label"
        not in {
            *case.options,
            *suite.setting.claims.names,
        }
    ):
        _refuse_score_of_negatives(table, truth, predictions, case)
    if (
        suite.options.contract == KERNEL
        and domain.labels
        and not domain.is_named
        and (numbered := _numbered(case, suite))
    ):
        case, origin = numbered, f"{origin} (labels numbered from 0)"
    return _at_each(case, suite, origin, groups)


def _with_titles(
    file: DataFile, metric: Metric, optional: Sequence[str]
) -> tuple[Table, list[str]]:
    """A column has its own name in the table, or the only one there that people use for it."""
    given = [file.truth, *file.prediction, *[None] * len(metric.positional)]
    titles = [title or name for title, name in zip(given, metric.positional, strict=False)]
    patterns = metric.shapes[0].arguments if metric.shapes else {}
    table = read_table(file.path, titles, optional)
    if all(map(table.has, titles)) or not patterns:
        return table, titles
    table = read_table(file.path)
    for at, name in enumerate(metric.positional):
        free = (
            each for each in table.names if key_of(each) not in map(key_of, [*titles, *optional])
        )
        named = [each for each in free if says(each, name, patterns.get(name, ""))]
        titles[at] = (
            named[0] if len(named) == 1 and not (given[at] or table.has(name)) else titles[at]
        )
    return table, titles


def _queries(file: DataFile, suite: Suite) -> Case:
    names = suite.metric.positional
    if file.weight or file.group:
        raise CannotRun(f"{suite.metric.name} takes no --weight and no --group.")
    if file.qrels:
        return Case(dict(zip(names, of_trec_files(file.path, Path(file.qrels)), strict=True)))
    refuse_a_lone_run(file.path)
    table = read_table(
        file.path,
        [(names[0], *QUERY)],
        [*names, *ITEM, *GRADE, *SCORE, *RANK, *filter(None, [file.truth]), *file.prediction],
    )
    if all(map(table.has, names)):
        return read_named(table, names, suite.metric.domain.columns, False)
    return Case(dict(zip(names, of_a_long_table(table, file), strict=True)))


def _at_each(case: Case, suite: Suite, origin: str, groups: Mapping[str, Array]) -> list[Data]:
    found = []
    for whole in _at_each_setting(case, suite):
        at = "".join(f" at {name} {value}" for name, value in whole.options.items())
        parts = {name: whole.take(rows) for name, rows in groups.items()}
        found.append(Data(f"{origin}{at}", whole, parts))
    return found


def metric_of_table(file: DataFile, old: Signature | None, options: Options) -> Metric:
    """Its columns are those that the old function names, or else a truth and predictions."""
    needed, optional = wanted_by(old)
    needed = [name for name in needed if name not in options.option]
    if not old:  # the checks are only listed, and any table has the same ones
        return inputs.of_table({TRUTH: np.zeros(2)})
    is_usual = len(needed) == 2 and needed[0] in TRUTH_NAMES and needed[1] in PREDICTION_NAMES
    if options.arrays in TABLES:
        table = read_table(file.path)
        return inputs.of_table({name: cells_of(table, name) for name in table.names if name})
    if needed and not (is_usual or file.truth or file.prediction):
        table = read_table(file.path, needed, optional)
        names = [*needed, *(name for name in optional if table.has(name) and name != file.weight)]
        if all(map(table.has, names)):
            return inputs.of_table({name: cells_of(table, name) for name in names})
        if len(needed) != 2:
            frame = " If it takes the whole table, say --arrays frame." * (len(needed) == 1)
            raise CannotRun(
                f"{options.against} takes {', '.join(needed)}, and {file.path} has no column named "
                f"{' or '.join(name for name in needed if not table.has(name))}. Its columns are "
                f"{', '.join(map(repr, table.names))}.{frame}"
            )
    table, truth, predictions = _with_truth(file, has_rows=True)
    return inputs.of_table(
        read_any(table, truth, predictions).arrays, [truth, "+".join(predictions)]
    )


def _with_truth(file: DataFile, has_rows: bool) -> tuple[Table, str, Sequence[str]]:
    """The table, and the names of its truth and its predictions."""
    needed: list[Sequence[str]] = [file.truth or TRUTH_NAMES]
    needed += list(file.prediction) if file.prediction else [PREDICTION_NAMES]
    table = read_table(file.path, needed, filter(None, (file.weight, file.group)))
    truth = file.truth or _usual(table, TRUTH_NAMES, "--truth")
    predictions = file.prediction or [_usual(table, PREDICTION_NAMES, "--prediction")]
    roles = [("prediction", name) for name in predictions]
    if has_rows:
        roles.insert(0, ("truth", truth))
    else:  # two sets of points, which may be the same
        truth = next((name for name in predictions if key_of(name) == key_of(truth)), truth)
    table.refuse_shared([*roles, ("weight", file.weight)] if file.weight else roles)
    return table, truth, predictions


def _with_given_options(case: Case, file: DataFile, suite: Suite) -> Case:
    for name, value in file.options.items():
        flag = f"--{name.replace('_', '-')}"
        is_its_own = name in suite.metric.fixed and suite.setting.supports(name, value)
        if name not in suite.metric.keywords and not is_its_own:
            raise CannotRun(f"{suite.metric.name} takes no {flag}.")
        value = _label(flag, value, _classes(case, suite)) if isinstance(value, str) else value
        case = case.given(**{name: value})
    return case


def _refuse_score_of_negatives(table: Table, truth: str, names: Sequence[str], case: Case) -> None:
    """A single score is for the later of two words. A number in its name may count models."""
    if case.y_pred.ndim == 1 and case.y_true.dtype.kind == "U":
        classes = np.unique(case.y_true).tolist()
        if len(classes) == 2 and table.classes_named(truth, names) == [0]:
            raise CannotRun(
                f"{table.path}: {names[0]!r} seems to be named for the class {classes[0]!r}, but "
                f"would be taken as the score of {classes[1]!r}, which sorts last. Give "
                "--pos-label if the metric takes it, or write the truth as 1 and 0, or rename the "
                "column."
            )


def _numbered(case: Case, suite: Suite) -> Case | None:
    """With labels from 0, as a kernel's caller would pass them. None if they stay as they are."""
    domain, classes = suite.metric.domain, _classes(case, suite)
    most = max(domain.classes, default=np.inf)
    if classes.dtype.kind != "U" and not (classes[0] < 0 or classes[-1] >= most):
        return None
    numbers = np.arange(len(classes))
    for name, usual in (("labels", numbers.tolist()), ("pos_label", 1)):
        if any(value not in (None, usual) for value in suite.setting.claims.landmarks(name)):
            return None  # the option would name labels that the rows no longer have
    if "pos_label" in case.options:
        is_positive = classes == case.options["pos_label"]
        if len(classes) <= 2 and (case.y_pred.ndim == 1 or case.has_axis(DRAW)):
            numbers = is_positive.astype(np.int64)
        positive = int(numbers[is_positive][0])
        is_implied = positive == 1 and not suite.setting.takes("pos_label")
        case = case.without("pos_label") if is_implied else case.given(pos_label=positive)
    return case.but(**{n: numbers[classes.searchsorted(case.arrays[n])] for n in domain.labels})


def _classes(case: Case, suite: Suite) -> Array:
    names = suite.metric.domain.labels or list(case.arrays)[:1]
    return np.unique(np.concatenate([case.arrays[name].ravel() for name in names]))


def _at_each_setting(case: Case, suite: Suite) -> list[Case]:
    """Each usual or claimed value of the main options, at which the reference takes the data."""
    cases = [case]
    for option in suite.metric.options:
        claimed = suite.setting.claims.landmarks(option.name)
        usual = suite.setting.choices(option, option.data_values) if option.everywhere else []
        if option.name not in case.options and (values := claimed or usual):
            cases = [each.given(**{option.name: value}) for each in cases for value in values]
    return [each for each in cases if not suite.oracle.reference(each).raised] or cases[:1]


def _usual(table: Table, names: Sequence[str], option: str) -> str:
    found = [name for name in names if table.has(name)]
    if len(found) != 1:
        raise CannotRun(
            f"{table.path}: choose the {option[2:]} column with {option}. "
            f"Its columns are {', '.join(map(repr, table.names))}."
        )
    return found[0]


def _label(flag: str, text: str, classes: Array) -> Any:
    labels = classes.tolist()
    alike = [label for label in labels if label_key(str(label)) == label_key(text)]
    if text not in alike and len(alike) != 1:
        seen = ", ".join(repr(str(label)) for label in labels[:5])
        raise CannotRun(f"{flag} is {text!r}, but the labels are {seen}.")
    return text if text in alike else alike[0]


def _groups(table: Table, name: str) -> dict[str, Array]:
    names, codes, counts = np.unique(table.text(name), return_inverse=True, return_counts=True)
    if len(names) > MOST_GROUPS:
        raise CannotRun(
            f"{table.path}, column {name!r}: makes {len(names):,} groups, and the limit is "
            f"{MOST_GROUPS:,}. Choose a coarser column."
        )
    rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(counts)[:-1])
    return dict(zip(names, rows, strict=True))
