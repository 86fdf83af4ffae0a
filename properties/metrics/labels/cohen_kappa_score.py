"""Cohen's kappa: how far two columns of labels agree, beyond chance."""

from typing import Any

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.classification.agreement import KAPPA
from ...checks import Cases
from ...domains.class_labels import TABLED_LABELS
from ...laws import labels
from ...laws.every_metric import invalid
from ...metric import Metric
from ...option import Option, main
from ...scope import Scope
from ...wrong import Right, overflowing
from ._shared import OF_A_KERNEL, OF_A_TABLE, OF_CLASSES, TABLE_LABELS


def _sorted_as_text(right: Right, case: Case) -> Any:
    return right(case.given(labels=sorted(np.union1d(case.y_true, case.y_pred).tolist(), key=str)))


def _by_value(right: Right, case: Case) -> Any:
    if case.options.get("labels"):
        return right(case)
    power = {"linear": 1, "quadratic": 2}[case.options["weights"]]
    one, counts = np.unique(1.0 * case.y_true, return_counts=True)
    other, other_counts = np.unique(case.y_pred, return_counts=True)
    by_chance = counts @ np.abs(np.subtract.outer(one, other)) ** power @ other_counts
    return 1 - (np.abs(1.0 * case.y_true - case.y_pred) ** power).sum() * case.rows / by_chance


def _pooled(right: Right, case: Case) -> Any:
    both, rows = case.take(np.arange(2 * case.rows) % case.rows), (case.y_true, case.y_pred)
    return right(both.but(y_true=np.concatenate(rows), y_pred=np.concatenate(rows[::-1])))


METRIC = Metric(
    "cohen_kappa_score",
    TABLED_LABELS,
    KAPPA,
    ("y1", "y2"),
    options=[
        TABLE_LABELS,
        main("weights", None, (None, "linear", "quadratic")),
        Option("replace_undefined_by", np.nan, (0.0,), (2, -1.5), "degenerate"),
    ],
    laws=[labels.symmetric, *OF_A_TABLE, *OF_A_KERNEL],
    bounds=(-1, 1),
    labels_option="labels",
    wrong={
        "labels are sorted as text, so that 10 comes before 2.": _sorted_as_text,
        "classes are as far apart as their labels, and not as their places.": _by_value,
        "chance is taken from both columns pooled, as in Scott's pi.": _pooled,
        **{cause: formula for cause, formula in OF_CLASSES.items() if "indices" not in cause},
    },
    symptoms=overflowing("the square of the number of rows", lambda case: [case.rows**2]),
)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def replace_undefined_by(scope: Scope) -> Cases:
    """Where chance would agree on every row, the result is `replace_undefined_by`."""
    for value in (0.0, 1.0, -1.0, np.nan):
        yield Case.of([1, 1], [1, 1]).given(replace_undefined_by=value)
        yield Case.of([0, 1], [1, 1]).given(labels=[0], replace_undefined_by=value)


@METRIC.law("degenerate", Demand.SAME_CONVENTION)
def no_rows_left(scope: Scope) -> Cases:
    """If no row has both its labels among `labels`, the result is NaN."""
    yield Case.of([0, 1], [2, 2]).given(labels=[0, 1])


@METRIC.law("warnings", Demand.SOME_WARNING)
def undefined_warning(scope: Scope) -> Cases:
    """A result that is not defined comes with a warning."""
    return scope.judged_by(Demand.SAME_CONVENTION)


@METRIC.law("errors", Demand.REFUSED)
def unknown_weighting(scope: Scope) -> Cases:
    """A value that `weights` cannot take is refused."""
    yield invalid(scope.sample(6).given(weights="cubic"), r"\bweights\b")
