"""Binary truth, and the probability of the positive class. The greater label is positive."""

from dataclasses import replace

import numpy as np

from ...model.case import PREDICTION, Case
from ...model.outcome import Demand
from ..checks import Cases, Checklist
from ..column import PROBABILITY, Column
from ..laws import binary, conventions, real_predictions
from ..laws.binary import many_labelled, relabelled
from ..laws.every_metric import INTEGER_TYPES, invalid
from ..scope import Scope
from . import binary_scores

checks = Checklist(
    binary_scores.OF_EVERY_BINARY, binary.labelled, conventions.checks, binary.greater_is_positive
)


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def near_certainty(scope: Scope) -> Cases:
    """Probabilities at and next to 0 and 1 are taken as they are."""
    for gap in (1e-3, 1e-6, 1e-8, 1e-12, 2.0**-53, 1e-100, 0.0, -0.0):
        for y_true in ([0, 1], [1, 0]):
            yield from (Case.of(y_true, [gap, 1 - gap]), Case.of(y_true, [gap, gap]))


@checks.add("interface", Demand.RIGHT_VALUE)
def pos_label(scope: Scope) -> Cases:
    """`pos_label` names the positive class, which may be 0 or a string."""
    for negative, positive in ((1, 0), (2, 1), ("ham", "spam"), ("b", "a")):
        for case in scope.ordinary(4):
            yield relabelled(case, negative, positive).given(pos_label=positive)
    yield many_labelled(scope, 1, 0).given(pos_label=0)


@checks.add("interface", Demand.EXACTLY_RIGHT)
def integer_predictions(scope: Scope) -> Cases:
    """Hard predictions, as booleans or integers, do not wrap."""
    for dtype in ("bool", *INTEGER_TYPES):
        for case in (scope.sample(6), scope.sample(900)):
            hard = case.but(y_pred=(case.y_pred < 0.5).astype(dtype))
            yield from (hard, hard.but(y_true=case.y_true.astype(dtype)))


@checks.add("interface", Demand.NO_WORSE)
def narrow_sums(scope: Scope) -> Cases:
    """Losses of a narrow float type are summed in a wider one."""
    return real_predictions.long_and_narrow(scope, y_true=[1, 0, 1], y_pred=[0.0, 0.9, 0.1])


@checks.add("degenerate", Demand.SAME_CONVENTION)
def one_class(scope: Scope) -> Cases:
    """A lone label 0 is the negative class and a lone 1 the positive, be it in a single row."""
    yield Case.of([1], [0.75])
    for label in (0, 1):
        yield from (Case.of([label] * rows, scope.random.rand(rows)) for rows in (1, 2, 20))
        yield Case.of([label] * 2, [0.125, 0.75]).given(pos_label=0)


@checks.add("degenerate", Demand.SAME_CONVENTION)
def one_other_label(scope: Scope) -> Cases:
    """A lone label -1 is the negative class, and any other the positive."""
    yield from (Case.of([label] * 2, [0.25, 0.5]) for label in (-1, 2, -2))
    yield Case.of([1, 2], [0.25, 0.5], sample_weight=[1.0, 0.0])  # 2 is still the positive class


@checks.add("errors", Demand.REFUSED)
def outside_unit_interval(scope: Scope) -> Cases:
    """A probability below 0 or above 1 is refused."""
    outside = [1.5, -0.5, np.nextafter(1, 2), -1e-12]
    says = rf"\b{scope.setting.names[PREDICTION]} .*between 0 and 1.* from -?\d.* to -?\d"
    return real_predictions.spoiled(scope, PREDICTION, outside, says)


@checks.add("errors", Demand.REFUSED)
def strings_without_pos_label(scope: Scope) -> Cases:
    """String labels are refused unless `pos_label` says which is positive."""
    yield invalid(relabelled(scope.sample(4), "ham", "spam"), r"\by_true .*'ham', 'spam'")


PROBABILITIES = replace(
    binary_scores.BINARY_SCORES,
    columns=[binary_scores.BINARY_SCORES.columns[0], Column(PREDICTION, PROBABILITY)],
    checks=checks,
)
