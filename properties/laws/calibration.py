"""Laws of every calibration map. A map is read at its scores, between them and outside them."""

from dataclasses import replace

import numpy as np

from ...model.case import Case
from ...model.outcome import Demand
from ..checks import Cases, Checklist, Pair, Pairs
from ..option import Option
from ..scope import Scope
from . import every_metric, ranking
from .every_metric import invalid

checks = Checklist()
# The name of the scorer. It only guards against reading a map with another scorer's scores.
SHAPE = Option("shape", "default", ("model 2",), not_judged=True)


@checks.add("values", Demand.RIGHT_VALUE)
def any_real_scores(scope: Scope) -> Cases:
    """Scores need not be probabilities: they may be negative, or above 1."""
    return (case.but(y_pred=case.y_pred * 8 - scope.pick([0, 4, 8])) for case in scope.ordinary(20))


@checks.add("invariants", Demand.OBEYS)
def units(scope: Scope) -> Pairs:
    """Scores in other units give the same probabilities."""
    for case in scope.ordinary(100):
        yield Pair(case, case.but(y_pred=case.y_pred * scope.pick([0.5, 2, 4])))


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def any_scale(scope: Scope) -> Cases:
    """The map is right however large or small the scores are."""
    yield Case.of([0, 1], [0, 1e-6])
    for case in scope.ordinary(6):
        for size in (1e6, 1e-6, 1e-12, 1e-30, 1e30, 1e100, 1e-100):
            yield case.but(y_pred=case.y_pred * size)


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def any_offset(scope: Scope) -> Cases:
    """The map is right however far from 0 the scores lie."""
    for case in scope.ordinary(6):
        yield from (case.but(y_pred=case.y_pred + offset) for offset in (1e3, -1e6, 1e9))


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def outliers(scope: Scope) -> Cases:
    """One score far from the rest does not spoil the map."""
    for case in scope.ordinary(10):
        for far in (30, -300, 1e4):
            yield every_metric.with_value(case, "y_pred", 0, far)


@checks.add("extremes", Demand.QUIET_PROBABILITIES, strict=True)
def far_outside(scope: Scope) -> Cases:
    """A score however far outside the fitted ones gives a probability, and no warning."""
    for case in (Case.of([0, 1], [1e-9, 2e-9]), Case.of([0, 1], [1e-9, 1e-9])):
        yield replace(case, read_at=(-1.7e308, 1.7e308))


@checks.add("interface", Demand.EXACTLY_RIGHT)
def integer_scores(scope: Scope) -> Cases:
    """Scores may be integers of any width."""
    for dtype in every_metric.INTEGER_TYPES:
        yield ranking.spaced(scope, np.array([0, 1, 2, 5, 9], dtype=dtype))


@checks.add("interface", Demand.EXACTLY_RIGHT)
def read_at_integers(scope: Scope) -> Cases:
    """A map that is read at integers gives probabilities, and not integers."""
    for case in scope.ordinary(6):
        yield replace(case.but(y_pred=case.y_pred * 4), read_at=(3, 0, 1, 2, 2, 4))


@checks.add("extremes", Demand.RIGHT_VALUE)
def read_at_many(scope: Scope) -> Cases:
    """A map is right at each of 9,001 new scores, in the order in which they are given."""
    yield replace(scope.sample(20), read_at=tuple(0.75 - row / 2**14 for row in range(9001)))


@checks.add("interface", Demand.EXACTLY_RIGHT, strict=True)
def named_shape(scope: Scope) -> Cases:
    """A map fitted for a named scorer is read under that name."""
    return (case.given(shape="model 2") for case in scope.ordinary(3))


@checks.add("errors", Demand.REFUSED, strict=True)
def not_binary(scope: Scope) -> Cases:
    """A third class, or string labels, are refused."""
    yield invalid(Case.of([0, 1, 2], [0.1, 0.5, 0.9]), r"\by_true must be binary")
    yield invalid(Case.of(["a", "b"], [0.1, 0.9]), r"\by_true .*string")


@checks.add("errors", Demand.REFUSED, strict=True)
def unreadable_scores(scope: Scope) -> Cases:
    """A map refuses to be read at NaN or infinity."""
    for score in (np.nan, np.inf):
        yield invalid(replace(scope.sample(4), read_at=(score,)), r"\by_score .*NaN or infinity")
