"""What the metrics of predicted labels have in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ....model.case import Case
from ....oracles.arithmetic import FLOATS
from ....oracles.classification.labels import PRECISION, RECALL, totals
from ....oracles.oracle import OracleSpec
from ... import wrong
from ...checks import Check
from ...domains.class_labels import CLASS_LABELS
from ...laws import fixed_tolerance, multilabel, named_labels, per_class, weighted
from ...metric import Metric
from ...option import Option
from ...wrong import Right, WrongFormulas

ARGUMENTS = ("y_true", "y_pred")
OF_A_KERNEL = (weighted.refuses_negative, fixed_tolerance.checks)
OF_TOTALS = (named_labels.shared, named_labels.of_totals)
OF_A_TABLE = (named_labels.shared, named_labels.of_tables)
OF_COUNTS = ("interface.returns_a_number", "invariants.replication", "weights.scale")
COVERED_BY_ABSENT_CLASSES = ("degenerate.one_class",)
NORMALIZE = Option("normalize", True, (False,), invalid=("all",))


def _with_labels(right: Right, case: Case, labels: Any) -> Any:
    return right(case.given(labels=case.options.get("labels") or list(labels)))


def _other_rows_dropped(right: Right, case: Case) -> Any:
    labels = case.options.get("labels") or np.union1d(case.y_true, case.y_pred)
    return right(case.take(np.isin(case.y_true, labels) & np.isin(case.y_pred, labels)))


def f_of_the_means(right: Right, case: Case) -> Any:
    plain, square = case.without("beta"), case.options.get("beta", 1) ** 2
    precision, recall = (np.asarray(each.quick(plain)) for each in (PRECISION, RECALL))
    whole = square * precision + recall
    return ((1 + square) * precision * recall / np.where(whole, whole, 1))[()]


def with_epsilon(score: Callable[[Any, Any, Any, float], Any]) -> WrongFormulas:
    """`score` is given the hits, the predictions and the true rows of each class."""

    def formula(small: float, right: Right, case: Case) -> Any:
        average, labels = case.options.get("average", "binary"), case.options.get("labels")
        chosen = {"binary": [case.options.get("pos_label", 1)], "macro": labels}[average]
        return np.mean(score(*totals(case, FLOATS, chosen), small))

    cause = "a small number is added to a divisor. Test the divisor for 0 instead."
    return {cause: [partial(formula, small) for small in wrong.FLOORS]}


OF_CLASSES: WrongFormulas = {
    "classes that are only predicted are left out.": (
        lambda right, case: _with_labels(right, case, np.unique(case.y_true).tolist())
    ),
    "labels are used as indices, so each number below the greatest counts as a class.": (
        lambda right, case: _with_labels(right, case, range(_as_index(case) + 1))
    ),
    **wrong.OF_WEIGHTS,
}
OF_SCORES: WrongFormulas = {
    "rows of labels that are not asked for are dropped. They are still errors.": (
        _other_rows_dropped
    ),
    **OF_CLASSES,
}
F_OF_THE_MEANS = "F is taken of the mean precision and recall. It is the mean of each class's F."
BETA_NOT_SQUARED: WrongFormulas = {
    "beta is not squared.": (
        lambda right, case: right(case.given(beta=case.options.get("beta", 1) ** 0.5))
    )
}
CELLS_FOR_ROWS: WrongFormulas = {
    "each label of a row is counted alone. A row is right only if all of its labels are.": (
        lambda right, case: (
            right(Case.of(case.y_true.ravel(), case.y_pred.ravel()))
            if case.y_true.ndim > 1
            else right(case)
        )
    )
}


def _as_index(case: Case) -> int:
    if (greatest := int(max(case.y_true.max(), case.y_pred.max()))) > 200:
        raise ValueError("The table would be too large.")
    return greatest


def score_of_each_class(
    name: str,
    oracle: OracleSpec,
    *options: Option,
    zero_division: Option = per_class.ZERO_DIVISION,
    laws: Sequence[Iterable[Check]] = (),
    wrong: WrongFormulas | None = None,
    without: Sequence[str] = (),
) -> Metric:
    """One that is averaged as `average` says, and by default is that of the positive class."""
    shared = per_class.of_binary_average("binary"), per_class.of_zero_division(zero_division)
    return Metric(
        name,
        CLASS_LABELS,
        oracle,
        ARGUMENTS,
        [per_class.AVERAGE, per_class.LABELS, per_class.POS_LABEL, zero_division, *options],
        [*shared, multilabel.checks, *OF_TOTALS, *OF_A_KERNEL, *laws],
        without=[*COVERED_BY_ABSENT_CLASSES, *without],
        bounds=(0, 1),
        wrong={**(wrong or {}), **OF_SCORES},
        labels_option="labels",
    )


TABLE_LABELS = replace(per_class.LABELS, invalid=([], [77]))
