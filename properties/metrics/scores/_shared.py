"""What the metrics of a score for each class have in common."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.oracle import OracleSpec
from ... import wrong
from ...checks import Cases, Check, Checklist
from ...column import CLASSES
from ...domains import layouts
from ...domains.class_scores import scores_by_class
from ...laws.class_scores import first_row_given, is_true, width, with_labels
from ...laws.every_metric import invalid
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from ...wrong import WrongFormulas

LABELS = Option("labels", None, is_a_list=True)
NORMALIZE = Option("normalize", True, (False,), invalid=("all",))
PROBABILITIES_BY_CLASS = scores_by_class(
    layouts.VECTOR, layouts.TABLE, layouts.TWO_COLUMNS, layouts.ONE_HOT
)
CLIPPED = wrong.clipping(
    "probabilities are", "y_pred", ceiling=1, remedy=" scikit-learn's is the eps of their type."
)
of_log_loss, of_any_rows, of_skills = Checklist(), Checklist(), Checklist()


@of_log_loss.add("degenerate", Demand.SAME_CONVENTION)
def certain_mistakes(scope: Scope) -> Cases:
    """A probability of 0 for the true class counts as the eps of its float type."""
    for case in (first_row_given(c, gap) for c in scope.ordinary(15)[:5] for gap in (0.0, 1e-30)):
        yield case
        if scope.passes("interface.float32") and not scope.setting.float32:
            yield case.but(y_pred=case.y_pred.astype(np.float32))


@of_log_loss.add_unusual("interface")
def unordered_labels(scope: Scope) -> Cases:
    """`labels` may come in any order. The columns are still those of the ascending labels."""
    for case in with_labels(scope, 10):
        rolled = case.given(labels=np.roll(range(width(case)), 1).tolist())
        yield from (rolled, rolled.take(case.y_true > 0))


@of_log_loss.add("warnings", Demand.SOME_WARNING, strict=True)
def unordered_labels_warning(scope: Scope) -> Cases:
    """`labels` that do not ascend come with a warning."""
    return scope.judged_by(Demand.RIGHT_IF_ANSWERED, among=["interface.unordered_labels"])


@of_log_loss.add("errors", Demand.REFUSED, strict=True)
def unfit_labels(scope: Scope) -> Cases:
    """`labels` that repeat a class, or cannot be compared with the truth, are refused."""
    two, many = Case.of([0, 1], np.eye(2)), Case.of(np.arange(40), np.eye(40))
    yield invalid(two.given(labels=[0, 1, 1]), r"\blabels ")
    # Beside a long list, numpy takes a number for its text.
    yield invalid(many.but(y_true=many.y_true.astype(str)).given(labels=list(range(40))), "labels ")
    ids = [2**53, 2**53 + 1]
    yield invalid(two.but(y_true=np.array(ids, np.uint64)).given(labels=ids), "same dtype")


@of_any_rows.add("degenerate", Demand.SAME_CONVENTION)
def not_summing_to_one(scope: Scope) -> Cases:
    """Probabilities whose rows do not sum to 1 are taken as they are."""
    cases = (case for case in scope.ordinary(40) if case.y_pred.ndim == 2)
    return (case.but(y_pred=case.y_pred * scope.pick([0.5, 0.999, 1 - 5e-6])) for case in cases)


@of_any_rows.add("warnings", Demand.SOME_WARNING)
def not_summing_warning(scope: Scope) -> Cases:
    """Rows that do not sum to 1 come with a warning."""
    return scope.judged_by(Demand.SAME_CONVENTION, among=["degenerate.not_summing_to_one"])


@of_skills.add("degenerate", Demand.SAME_CONVENTION)
def one_row(scope: Scope) -> Cases:
    """With a single row the result is NaN."""
    for case in scope.ordinary(15):
        yield case.take(slice(1)).but(y_pred=is_true(case)[:1] * 1.0)


def skill(name: str, oracle: OracleSpec, *laws: Iterable[Check], **settings: Any) -> Metric:
    """A score that is 1 for certain and right predictions, and 0 for the share of each class."""
    formulas: WrongFormulas = {
        "this is the share that is not explained.": lambda right, case: 1 - right(case),
        **settings.pop("wrong", {}),
        **wrong.OF_WEIGHTS,
        **wrong.OF_REAL_INPUT,
    }
    return Metric(
        name,
        PROBABILITIES_BY_CLASS,
        oracle,
        ("y_true", "y_proba"),
        laws=[of_any_rows, of_skills, *laws],
        bounds=(-np.inf, 1),
        wrong=formulas,
        labels_option="labels",
        **settings,
    )


def multiclass(name: str, oracle: OracleSpec, *options: Option, **settings: Any) -> Metric:
    """What a metric that is mostly binary is under --classes."""
    has_labels = any(option.name == LABELS.name for option in options)
    return Metric(
        name,
        # Its answer goes through the classes one by one, or through every two.
        replace(scores_by_class(layouts.TABLE, fewest=3), most={CLASSES: 300}),
        oracle,
        ("y_true", "y_score"),
        options,
        labels_option="labels" * has_labels,
        **settings,
    )


def by_table(formula: Any) -> Any:
    """The formula where there is a column for each class, and elsewhere the right one."""

    def either(right: Any, case: Case) -> Any:
        return formula(right, case) if case.y_pred.ndim == 2 else right(case)

    return either
