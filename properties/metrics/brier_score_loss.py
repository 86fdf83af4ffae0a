"""The Brier score: the laws particular to it, and its known wrong formulas."""

import numpy as np

from ...engine.judges import exactly_right, obeys, refused, right_value, same_convention
from ...model.case import Case
from ...oracles.brier import ORACLE
from .. import wrong as faults
from ..checks import Cases, Checklist, Fault, Metric, Pair, Pairs
from ..laws import binary, every_metric, fixed_tolerance, weighted
from ..laws.binary import many_labelled, relabelled
from ..laws.every_metric import invalid, spoiled
from ..scope import Scope

checks = Checklist(
    binary.checks,
    binary.labelled,
    every_metric.checks,
    weighted.checks,
    weighted.accepts_negative,
    weighted.mean_of_rows,
    fixed_tolerance.checks,
)


@checks.add("invariants", obeys)
def complement(scope: Scope) -> Pairs:
    """Swapping the classes, and each probability with its complement, changes nothing."""
    for case in scope.ordinary(100):
        coarse = case.but(y_pred=(case.y_pred * 1024).round() / 1024)
        yield Pair(coarse, Case.of(1 - coarse.y_true, 1 - coarse.y_pred))


@checks.add("extremes", exactly_right)
def near_certainty(scope: Scope) -> Cases:
    """Probabilities at and next to 0 and 1 are taken as they are."""
    for gap in (1e-3, 1e-6, 1e-8, 1e-12, 2.0**-53, 1e-100, 0.0, -0.0):
        for y_true in ([0, 1], [1, 0]):
            yield from (Case.of(y_true, [gap, 1 - gap]), Case.of(y_true, [gap, gap]))


@checks.add("interface", right_value)
def other_labels(scope: Scope) -> Cases:
    """The greater of any two labels is the positive class."""
    for labels in ((-1, 1), (1, 2), (0, 2), (-1, 0), (3, 7), (-1.0, 1.0)):
        yield from (relabelled(case, *labels) for case in scope.ordinary(4))
    yield many_labelled(scope, 1, 2)


@checks.add("interface", right_value)
def pos_label(scope: Scope) -> Cases:
    """`pos_label` names the positive class, which may be 0 or a string."""
    for negative, positive in ((1, 0), (2, 1), ("ham", "spam"), ("b", "a")):
        for case in scope.ordinary(4):
            yield relabelled(case, negative, positive, pos_label=positive)
    yield many_labelled(scope, 1, 0, pos_label=0)


@checks.add("interface", exactly_right)
def integer_predictions(scope: Scope) -> Cases:
    """Hard predictions, as booleans or integers, do not wrap."""
    for dtype in ("bool", *binary.INTEGER_TYPES):
        for case in (scope.sample(6), scope.sample(900)):
            hard = case.but(y_pred=(case.y_pred < 0.5).astype(dtype))
            yield from (hard, hard.but(y_true=case.y_true.astype(dtype)))


@checks.add("degenerate", same_convention)
def one_class(scope: Scope) -> Cases:
    """A lone label 0 is the negative class and a lone 1 the positive, be it in a single row."""
    for label in (0, 1):
        yield from (Case.of([label] * rows, scope.random.rand(rows)) for rows in (1, 2, 20))
        yield Case.of([label] * 2, [0.125, 0.75], pos_label=0)


@checks.add("degenerate", same_convention)
def one_other_label(scope: Scope) -> Cases:
    """A lone label -1 is the negative class, and any other the positive."""
    yield from (Case.of([label] * 2, [0.25, 0.5]) for label in (-1, 2, -2))
    yield Case.of([1, 2], [0.25, 0.5], sample_weight=[1.0, 0.0])  # 2 is still the positive class


@checks.add("errors", refused)
def outside_unit_interval(scope: Scope) -> Cases:
    """A probability below 0 or above 1 is refused."""
    outside = [1.5, -0.5, np.nextafter(1, 2), -1e-12]
    return spoiled(scope, "y_pred", outside, r"\by_proba .*between 0 and 1.* from -?\d.* to -?\d")


@checks.add("errors", refused)
def strings_without_pos_label(scope: Scope) -> Cases:
    """String labels are refused unless `pos_label` says which is positive."""
    yield invalid(relabelled(scope.sample(4), "ham", "spam"), r"\by_true .*'ham', 'spam'")


_right = faults.right_formula(ORACLE)

METRIC = Metric(
    "brier_score_loss",
    ORACLE,
    checks,
    binary.sample,
    ("y_true", "y_proba"),
    keywords=("sample_weight", "pos_label"),
    binary=True,
    faults=[
        *faults.of_a_mean(_right),
        Fault("both classes are scored, which doubles the result.", [lambda c: 2 * _right(c)]),
        Fault("the square root is taken.", [lambda case: _right(case) ** 0.5]),
        Fault(
            "labels are used as numbers, and not turned into 0 and 1.",
            [lambda case: np.average((case.y_true - case.y_pred) ** 2, weights=case.weights)],
        ),
        *faults.of_any_metric(_right),
        faults.clipping(_right, ceiling=1)[0],
    ],
)
