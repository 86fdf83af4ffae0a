"""Laws of the metrics that see only the order of the scores."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

from ...model.case import Array, Case
from ...model.outcome import Demand
from .. import strategies
from ..checks import Cases, Checklist, Pair, Pairs
from ..domains.samples import scored_labels
from ..scope import Scope
from .bands import past_every_threshold
from .enlarged import repeated
from .every_metric import INTEGER_TYPES, LARGE_SIZES, LARGEST_SIZE

checks = Checklist()
LARGEST = float(np.finfo(np.float64).max)


def ranks(case: Case) -> Array:
    return np.unique(case.y_pred, return_inverse=True)[1]


def spaced(scope: Scope, levels: Array) -> Case:
    """A small input whose scores take each of these values, and some of them twice."""
    scores = np.append(levels, scope.random.choice(levels, 3))
    return scope.sample(len(scores)).but(y_pred=scope.random.permutation(scores))


@checks.add("values", Demand.RIGHT_VALUE)
def any_real_scores(scope: Scope) -> Cases:
    """Scores need not be probabilities: they may be negative, or above 1."""
    for case in scope.ordinary(20):
        yield case.but(y_pred=case.y_pred * scope.pick([-5, 4, 12]) - scope.pick([0, 2, 6]))
    yield from (Case.of(*drawn) for drawn in scope.drawn(strategies.binary_scores(), 40))
    yield Case.made_by(scored_labels, rows=5000, seed=scope.seed(), spread=20.0)


@checks.add("invariants", Demand.OBEYS)
def increasing_maps(scope: Scope) -> Pairs:
    """A strictly increasing map of the scores changes nothing."""
    for case in scope.ordinary(80):
        steps = np.cumsum(scope.random.uniform(0.01, 1, case.size))
        yield Pair(case, case.but(y_pred=steps[ranks(case)] / steps[-1]))


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def near_ties(scope: Scope) -> Cases:
    """Scores that differ, by as little as one ulp, are not tied."""
    yield Case.of([0, 1], [0.0, 1e-12])
    for base in (0.0, 0.5, 0.999, 1e-6, 1e6, -1.0):
        for gap in (1e-4, 1e-6, 1e-8, 1e-10, 1e-12, 1e-14, abs(np.spacing(base))):
            yield from (spaced(scope, base + gap * np.arange(count)) for count in (2, 5))


@checks.add("extremes", Demand.RIGHT_VALUE)
def large_near_ties(scope: Scope) -> Cases:
    """Among very many rows, ties stay ties and scores 1e-11 apart stay distinct."""
    for rows in [LARGE_SIZES[-1], *LARGEST_SIZE[scope.setting.budget]]:
        yield Case.made_by(scored_labels, rows=rows, seed=scope.seed(), decimals=2, spread=1e-9)


@checks.add("extremes", Demand.RIGHT_VALUE)
def large_signed_scores(scope: Scope) -> Cases:
    """Among very many rows, negative scores keep their order."""
    yield Case.made_by(scored_labels, rows=LARGE_SIZES[-1], seed=scope.seed(), spread=20.0)


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def signed_zeros(scope: Scope) -> Cases:
    """-0.0 and 0.0 are a tie."""
    yield from (Case.of([0, 1], [-0.0, 0.0]), Case.of([1, 0], [-0.0, 0.0]))
    yield from (spaced(scope, np.array([-0.0, 0.0, -0.5, 0.5])) for _ in scope.times(8))
    # A path that reads the bits of each float may be kept for one type, and for long input.
    types = (t for t in ("float32", "float16") if scope.passes(f"interface.{t}"))
    for dtype, rows in product(types, past_every_threshold(scope)):
        yield repeated(Case.of([0, 1], np.array([-0.0, 0.0], dtype)), rows)


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def large_scores(scope: Scope) -> Cases:
    """Large scores keep their order, up to the largest float."""
    yield Case.of([0, 1], [37.0, 38.0])
    for size in (40.0, 800.0, 1e6, 1e16, 1e39, 1e300, LARGEST):
        for shares in ([0.9, 0.95, 1], [-1, -0.95, -0.9], [-1, 0, 1], [-1, 1]):
            yield from (spaced(scope, size * np.array(shares)) for _ in range(2))
    floats = st.floats(allow_nan=False, allow_infinity=False)
    yield from (Case.of(*drawn) for drawn in scope.drawn(strategies.ranking_inputs(8, floats), 30))


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def tiny_scores(scope: Scope) -> Cases:
    """Tiny scores keep their order, down to the smallest float."""
    for size in (1e-6, 1e-9, 1e-17, 1e-46, 1e-300, 5e-324):
        for steps in ([0, 1, 2, 3], [-2, -1, 1, 2]):
            yield from (spaced(scope, size * np.array(steps)) for _ in range(2))


@checks.add("interface", Demand.EXACTLY_RIGHT)
def integer_scores(scope: Scope) -> Cases:
    """Scores may be booleans or integers, at either end of their type."""
    yield from (
        Case.of([0, 1], np.array(s, t)) for s, t in (([0, 1], "uint8"), ([-128, 0], "int8"))
    )
    yield from (spaced(scope, np.array([False, True])) for _ in range(4))
    for dtype in INTEGER_TYPES:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        for levels in ([0, 1, 2, 5], [low, 1, high], [low, high]):
            yield from (spaced(scope, np.array(levels, dtype=dtype)) for _ in range(2))


@checks.add("interface", Demand.EXACTLY_RIGHT)
def large_integer_scores(scope: Scope) -> Cases:
    """Integer scores above 2**53 stay distinct."""
    yield Case.of([0, 1], [2**53, 2**53 + 1])
    for base, dtype in ((2**53, "int64"), (-(2**62), "int64"), (2**63, "uint64")):
        levels = np.array([base + step for step in range(4)], dtype=dtype)
        yield from (spaced(scope, levels) for _ in range(3))


@checks.add("interface", Demand.EXACTLY_RIGHT, strict=True)
def object_scores(scope: Scope) -> Cases:
    """Numbers in an array of objects are scores too."""
    yield from (case.but(y_pred=case.y_pred.astype(object)) for case in scope.ordinary(3))
    yield Case.of([0, 1], np.array([2**53, 2**53 + 1], dtype=object))
