"""Laws and options of the metrics that score each class, and then average."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, product
from typing import Any

import numpy as np

from ...model.case import TRUTH, Case
from ...model.errors import NotApplicable
from ...model.numbers import Numbers
from ...model.outcome import Demand
from ...model.recipe import Step
from ..checks import Cases, Checklist, Pair, Pairs
from ..option import Option, main
from ..scope import Scope
from .every_metric import invalid
from .labels import renamed
from .multilabel import as_indicators


def two_classes(data: Any) -> Any:
    return {**data, "y_true": data["y_true"] % 2, "y_pred": data["y_pred"] % 2}


def _for_average(average: Any) -> Sequence[Step]:
    steps = {"binary": [Step(two_classes, {})], "samples": [Step(as_indicators, {})]}
    return steps.get(average, []) if isinstance(average, str) else []


def _many_labels(case: Case, numbers: Numbers) -> list[list[Any]]:
    """All the classes in another order, and most of them."""
    shape = case.outline[TRUTH].shape
    present = np.arange(shape[1]) if shape[1:] else np.union1d(case.y_true, case.y_pred)
    shuffled = np.random.RandomState(len(present)).permutation(present).tolist()
    return [shuffled, shuffled[: 1 + 7 * len(shuffled) // 8]]


AVERAGE = main(
    "average",
    "binary",
    (None, "macro", "weighted", "micro", "binary"),
    invalid=("mean", "samples"),  # the second is for multilabel input alone
    prepares=_for_average,
)
LABELS = Option(
    "labels",
    None,
    ([1, 0], [0, 1, 2, 9]),
    more_values=([0, 1], [1], [2, 0], [2, 1, 0], [0, 2, 1, 3]),
    group="values",
    sized=_many_labels,
)
BETA = Option(
    "beta",
    1.0,
    (2, 0.5),
    more_values=(0, 1, 3.5),
    invalid=(-1, np.nan),
    group="values",
    continuous=True,
)
POS_LABEL = Option("pos_label", 1)
ZERO_DIVISION = Option(
    "zero_division", "warn", (1, np.nan), (2, "raise"), "degenerate", more_values=(0,)
)

of_f = Checklist()  # where a class without a hit still has a score
of_beta = Checklist()
with_support = Checklist()
SCORES = "^[012]$|(precision|recall|score|accuracy)$"  # the support grows with the rows


def _scarce(scope: Scope) -> list[Case]:
    rows = [([0, 1], [0, 2]), ([0, 0], [0, 1]), ([0, 1, 1], [0, 0, 0]), ([0, 0], [0, 0])]
    rows += [([1, 1], [1, 1]), ([0, 1, 2, 2], [1, 1, 2, 1]), ([0, 2, 2], [0, 2, 0]), ([1], [0])]
    rows += [([0, 0, 1], [0, 1, 0]), ([0, 0, 1, 1, 1], [0, 2, 1, 1, 0])]
    rows += [([0, 0], [1, 1]), ([1, 1], [0, 1]), ([0, 1, 1], [1, 1, 1])]
    cases = [Case.of(y_true, y_pred) for y_true, y_pred in rows]
    cases.append(Case.of([0, 1, 1], [0, 1, 0], sample_weight=[0.0, 1.0, 2.0]))
    cases += [
        Case.of([0, 1, 1], [0, 2, 1]).given(labels=named) for named in ([0, 1, 3], [2, 3], [3])
    ]
    averages = scope.setting.choices(AVERAGE)
    cases = [AVERAGE.set(case, average) for case in cases for average in averages] or cases
    if "samples" in averages:
        cases.append(Case.of([[0, 0], [1, 0]], [[0, 0], [1, 1]]).given(average="samples"))
    others = cycle(case.without(AVERAGE.name).options for case in scope.ordinary(60))
    return [case.given(**options) for case, options in zip(cases, others, strict=False)]


@of_f.add("values", Demand.RIGHT_IF_FINITE)
def classes_without_hits(scope: Scope) -> Cases:
    """A class that is never predicted rightly has an F of 0, and counts in the average."""
    yield from _scarce(scope)
    for case in scope.ordinary(60):
        if case.y_pred.ndim == 1:
            yield case.but(y_pred=np.where(case.y_pred == 0, case.y_pred.max() + 1, case.y_pred))
        yield case


@of_beta.add("extremes", Demand.AS_DEFINED, strict=True)
def any_beta(scope: Scope) -> Cases:
    """A tiny or a huge `beta` turns no score into 0 / 0, and one of a narrow type does not wrap."""
    case = Case.of([0, 0, 0, 1], [0, 2, 2, 0]).given(average=None, zero_division=1)
    return (case.given(beta=beta) for beta in (1e-9, 1e9, np.int8(20)))


@of_beta.add("degenerate", Demand.SAME_CONVENTION)
def infinite_beta(scope: Scope) -> Cases:
    """An infinite `beta`, at which the formula has no value, gives its limit, the recall."""
    return (case.given(beta=np.inf) for case in scope.ordinary(30))


@with_support.add("invariants", Demand.OBEYS)
def repeated_rows(scope: Scope) -> Pairs:
    """Repeating every row the same number of times changes no score."""
    for case in scope.ordinary(60):
        yield Pair(case, case.take(np.tile(np.arange(case.rows), 3)), fields=SCORES)


@with_support.add("weights", Demand.OBEYS)
def scaled_weights(scope: Scope) -> Pairs:
    """Multiplying every weight by one number changes no score."""
    for case in scope.ordinary(40):
        weights, factor = scope.random.uniform(0.1, 3, case.rows), 2.0 ** scope.pick([-60, -9, 60])
        twin = case.but(sample_weight=weights * factor)
        yield Pair(case.but(sample_weight=weights), twin, fields=SCORES)


def of_binary_average(default: Any) -> Checklist:
    checks, average = Checklist(), replace(AVERAGE, default=default)

    def binary(scope: Scope, cases: Sequence[Case]) -> list[Case]:
        if "binary" not in ((choices := scope.setting.choices(average)) or [default]):
            raise NotApplicable("the function has no binary average")
        return [average.set(case, "binary") if choices else case for case in cases]

    @checks.add("interface", Demand.RIGHT_VALUE)
    def pos_label(scope: Scope) -> Cases:
        """For the binary average, `pos_label` names the class that is scored."""
        for case in binary(scope, scope.ordinary(10)):
            yield case.given(pos_label=0)
            for names in (np.array([5, -1]), np.array(["spam", "ham"])):
                yield renamed(case, names).given(pos_label=scope.pick(names.tolist()))
        yield binary(scope, [scope.sample(140_001)])[0].given(pos_label=0)

    @checks.add_unusual("interface")
    def pos_label_as_text(scope: Scope) -> Cases:
        """If there is one class, the `pos_label` 1 names the class "1", and the reverse."""
        for case in binary(scope, scope.ordinary(5)):
            yield case.but(y_true=["1", "1"], y_pred=["1", "1"])
            yield case.but(y_true=[1, 1], y_pred=[1, 1]).given(pos_label="1")

    @checks.add("warnings", Demand.SOME_WARNING, strict=True)
    def ignored_pos_label(scope: Scope) -> Cases:
        """A `pos_label` beside another average than the binary one comes with a warning."""
        case = scope.with_options(Case.of([0, 1, 2], [0, 1, 2])).given(average="macro")
        return (case.given(pos_label=label) for label in (0, 2))

    @checks.add("errors", Demand.REFUSED, strict=True)
    def no_pos_label(scope: Scope) -> Cases:
        """The binary average refuses a `pos_label` of None, also if there is one class."""
        for case in binary(scope, scope.ordinary(1)):
            lone = case.but(y_true=[1, 1], y_pred=[1, 1])
            yield invalid(lone.given(pos_label=None), r"\bpos_label ")

    @checks.add("errors", Demand.REFUSED)
    def not_binary(scope: Scope) -> Cases:
        """The binary average refuses a third class, and a `pos_label` that is neither of two."""
        for case in binary(scope, scope.ordinary(10)):
            yield case.but(y_pred=np.append(case.y_pred[1:], 2))
            both = case.but(y_true=[0, 1], y_pred=[1, 0])
            yield invalid(both.given(pos_label=2), r"\bpos_label=2 ")
            yield invalid(both.but(y_pred=[1, 2]), r"\baverage='binary'")

    return checks


def of_zero_division(option: Option = ZERO_DIVISION) -> Checklist:
    checks = Checklist()

    @checks.add("degenerate", Demand.SAME_CONVENTION)
    def absent_classes(scope: Scope) -> Cases:
        """A class that is never predicted, or never true, still counts. Its 0 / 0 is 0."""
        return iter(_scarce(scope))

    @checks.add("degenerate", Demand.SAME_CONVENTION)
    def zero_division(scope: Scope) -> Cases:
        """`zero_division` is the value of 0 / 0. A NaN is left out of an average."""
        if not (fills := scope.setting.choices(option, [0, *option.values])):
            raise NotApplicable("the function takes no zero_division")
        return (case.given(zero_division=fill) for case, fill in product(_scarce(scope), fills))

    @checks.add("degenerate", Demand.SAME_CONVENTION, strict=True)
    def row_of_no_weight(scope: Scope) -> Cases:
        """In an average over the rows, one of no weight has no labels, as in scikit-learn."""
        case = Case.of([[0, 0], [1, 0]], [[0, 0], [1, 1]], sample_weight=[1.0, 0.0])
        case = scope.with_options(case).without("labels")
        for fill in scope.setting.choices(option) if scope.setting.takes("average") else ():
            yield case.given(average="samples", zero_division=fill)

    @checks.add("warnings", Demand.SOME_WARNING)
    def zero_division_warning(scope: Scope) -> Cases:
        """A 0 / 0 comes with a warning, unless `zero_division` is given."""
        return scope.judged_by(Demand.SAME_CONVENTION)

    return checks
