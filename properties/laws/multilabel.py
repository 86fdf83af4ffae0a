"""Laws of the metrics of predicted labels that also take a 0/1 indicator for each label."""

from typing import Any

import numpy as np

from ...model.case import PREDICTION, TRUTH, Case
from ...model.outcome import Demand
from .. import strategies
from ..checks import Cases, Checklist
from ..column import BINARY, Column
from ..domain import Domain
from ..domains.samples import predicted_indicators
from ..further import Further
from ..scope import Scope
from .every_metric import invalid, with_value
from .further_forms import Form
from .weighted import fractions

checks = Checklist()
BY_ROW = {"average": "samples", "samplewise": True}  # values that only this input can have


def as_indicators(data: Any) -> Any:
    """Each row has its own label and that of the row before."""
    if data["y_true"].ndim == 2:
        return data
    classes = np.arange(max(3, min(5, data["y_true"].max() + 1)))
    tables = {name: data[name][:, np.newaxis] == classes for name in ("y_true", "y_pred")}
    return {**data, **{name: (v | np.roll(v, 1, 0)).astype(np.int64) for name, v in tables.items()}}


def _made(scope: Scope, rows: int, labels: int = 3) -> Case:
    labels = scope.setting.classes or labels
    if rows > 30:
        case = Case.made_by(predicted_indicators, rows=rows, seed=scope.seed(), labels=labels)
    else:
        case = Case.of(*scope.draw(strategies.multilabel(rows, rows, labels)))
    return scope.with_options(case)


def _with_variants(scope: Scope, case: Case) -> Cases:
    yield case
    if scope.setting.takes("labels"):
        yield case.given(labels=[1, 0])
    for name, value in BY_ROW.items():
        if scope.setting.takes(name):
            yield case.given(**{name: value})


MULTILABEL = Further(
    "multilabel",
    lambda scope: (_made(scope, 40) for _ in range(20)),
    ["samplewise"],
    owner="interface.multilabel",
)


@checks.add("interface", Demand.RIGHT_VALUE)
@MULTILABEL.if_claimed
def multilabel(scope: Scope) -> Cases:
    """A 0/1 indicator for each label gives the right result, also averaged over the rows."""
    for index in scope.times(60):
        case = _made(scope, scope.pick([2, 3, 5, 12, 300]), 2 + index % 4)
        yield from _with_variants(scope, case)
        yield case.each_array(lambda rows: rows.astype(scope.pick(["bool", "uint8", "float64"])))


@checks.add("weights", Demand.RIGHT_VALUE)
@MULTILABEL.if_claimed
def with_multilabel(scope: Scope) -> Cases:
    """The weight of a row goes to each of its labels."""
    for case in (_made(scope, scope.pick([3, 5, 12, 30])) for _ in scope.times(30)):
        yield from _with_variants(scope, case.but(sample_weight=fractions(scope, case)))


@checks.add("errors", Demand.REFUSED, strict=True)
@MULTILABEL.if_claimed
def unfit_multilabel(scope: Scope) -> Cases:
    """Tables that differ in shape or hold a 2, and `labels` that name no column, are refused."""
    case = _made(scope, 5).without("labels")
    if scope.setting.takes("average"):
        yield invalid(case.given(average="binary"), r"\baverage='binary'")
        case = case.given(average="macro")
    yield invalid(case.but(y_pred=case.y_pred[:1]), "has length")
    yield invalid(case.but(y_pred=case.y_pred[:, :1]), "as many columns")
    for name in (TRUTH, PREDICTION):
        yield invalid(with_value(case, name, -1, 2), rf"\b{scope.setting.names[name]} .*0 or 1")
    for label in (-1, case.y_true.shape[1]) if scope.setting.takes("labels") else ():
        yield invalid(case.given(labels=[0, label]), r"\blabels ")


INDICATORS = Domain(
    [Column(name, BINARY, "labels") for name in (TRUTH, PREDICTION)],
    Checklist(),
    lambda scope, rows: Case.made_by(
        predicted_indicators, rows=rows, seed=scope.seed(), labels=scope.setting.classes or 3
    ),
    most={"labels": 5000},
    in_pairs_to=20_000,
)
_BY_ROW = [{name: value} for name, value in BY_ROW.items()]
checks.extend(Form(MULTILABEL, INDICATORS, "multilabel", _BY_ROW).checks())
