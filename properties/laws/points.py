"""Laws of the metrics of points, which stand where other metrics have the predictions."""

from collections.abc import Callable
from itertools import product

import numpy as np

from ...model.case import TRUTH, Array, Case
from ...model.outcome import Demand
from ..checks import Cases, Checklist, Pair, Pairs
from ..further import Further
from ..generator.keys import RENAMINGS
from ..scope import Scope
from .amounts import like
from .every_metric import INTEGER_TYPES, invalid
from .labels import WORDS

checks, of_clusters, of_sets = Checklist(), Checklist(), Checklist()


def moved(case: Case, change: Callable[[Array], Array]) -> Case:
    """With each set of points changed."""
    return case.but(**{name: change(v) for name, v in case.arrays.items() if v.ndim == 2})


@checks.add("values", Demand.RIGHT_VALUE)
def ordinary_points(scope: Scope) -> Cases:
    """Points with one feature or several give the right result."""
    yield from (*scope.ordinary(100), scope.sample(200))


@checks.add("values", Demand.RIGHT_VALUE)
def repeated_points(scope: Scope) -> Cases:
    """Points that coincide, as on a grid, give the right result."""
    return (moved(case, lambda points: (2 * points).round() + 0.5) for case in scope.ordinary(40))


@checks.add("invariants", Demand.OBEYS)
def mirroring(scope: Scope) -> Pairs:
    """The features may be taken in the reverse order, and with the other sign."""
    return (Pair(case, moved(case, lambda points: -points[:, ::-1])) for case in scope.ordinary(40))


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def scales(scope: Scope) -> Cases:
    """Points that are huge or tiny are right, as long as their squares are in range."""
    for case, size in product(scope.ordinary(15)[:3], (1e6, 1e-6, 1e-10, 1e40, 1e-40)):
        yield moved(case, lambda points, size=size: points * size)  # type: ignore[misc]


@checks.add("interface", Demand.EXACTLY_RIGHT)
def integer_points(scope: Scope) -> Cases:
    """Integers of any width are computed in float64, and do not wrap."""
    for case, dtype in product(scope.ordinary(15)[:3], INTEGER_TYPES):
        yield moved(case, lambda points, dtype=dtype: (14 * points + 60).astype(dtype))  # type: ignore[misc]


@checks.add("errors", Demand.REFUSED)
def not_a_table(scope: Scope) -> Cases:
    """A vector in place of a row for each point is refused."""
    return (moved(case, lambda points: points[:, 0]) for case in scope.ordinary(5))


@of_clusters.add("degenerate", Demand.RIGHT_VALUE)
def lone_point(scope: Scope) -> Cases:
    """A cluster of one point is not refused, and gives no NaN."""
    return scope.judged_by(Demand.RIGHT_IF_FINITE)


@of_clusters.add("values", Demand.RIGHT_IF_FINITE)
def clusters_of_one(scope: Scope) -> Cases:
    """A number for input with a cluster of one point is the right one."""
    yield like(scope, [0, 0, 1], [[0.0], [0.0], [1.0]])
    for case in scope.ordinary(40):
        yield case.but(y_true=np.append(case.y_true[:-1], case.y_true.max() + 1))


@of_clusters.add("invariants", Demand.OBEYS)
def names_of_clusters(scope: Scope) -> Pairs:
    """Renaming the clusters changes nothing, and neither does scaling the points."""
    for case in scope.ordinary(40):
        names = scope.random.permutation(case.y_true.max() + 1)
        yield Pair(case, case.but(y_true=names[case.y_true], y_pred=4 * case.y_pred))


@of_clusters.add("interface", Demand.RIGHT_VALUE)
def label_types(scope: Scope) -> Cases:
    """Labels may be whole floats, or integers of any width."""
    cases = product(scope.ordinary(15)[1:3], ("float64", *INTEGER_TYPES))
    return (case.but(y_true=case.y_true.astype(dtype)) for case, dtype in cases)


@of_clusters.add("interface", Demand.RIGHT_VALUE)
def other_labels(scope: Scope) -> Cases:
    """Labels need not start at 0 or follow each other. -1 is a cluster like any other."""
    for case in scope.ordinary(15):
        others = [start + step * case.y_true for step, start in ((-7, 10**9), *RENAMINGS)]
        yield from (case.but(y_true=labels) for labels in others)


@of_clusters.add("extremes", Demand.RIGHT_VALUE)
def label_gaps(scope: Scope) -> Cases:
    """A label that no point has is no cluster."""
    return (case.but(y_true=2 * case.y_true) for case in scope.ordinary(15))


@of_clusters.add("interface", Demand.RIGHT_VALUE)
def string_labels(scope: Scope) -> Cases:
    """Labels may be strings."""
    return (case.but(y_true=np.array(WORDS)[case.y_true]) for case in scope.ordinary(10))


@of_clusters.add("degenerate", Demand.SAME_CONVENTION)
def no_spread(scope: Scope) -> Cases:
    """Where the points of each cluster, or the means of two, coincide, it is as in scikit-learn."""
    for places in ([1, 1, 1, 1], [1, 1, 3, 3], [1, 3, 3, 1], [0, 0, 1, 2]):
        yield from (like(scope, [0, 0, 1, 1], np.outer(places, [1.0, 0.0])) for _ in range(3))


@of_clusters.add("errors", Demand.REFUSED)
def no_partition(scope: Scope) -> Cases:
    """One cluster is refused, and so is a cluster for each point."""
    case = scope.sample(5)
    return (case.but(y_true=labels) for labels in (0 * case.y_true, np.arange(case.rows)))


@of_sets.add("values", Demand.RIGHT_VALUE)
def other_shapes(scope: Scope) -> Cases:
    """The second set may be the smaller one, or the same as the first, and may be one point."""
    for case in scope.ordinary(30):
        yield case.but(y_pred=case.y_true, y_true=case.y_pred[:-1])
        yield from (case.but(y_true=case.y_pred), case.but(y_pred=case.y_pred[:1]))


@of_sets.add("interface", Demand.RIGHT_VALUE)
def other_shapes_in_float32(scope: Scope) -> Cases:
    """Either set may be the larger one in float32 too, which is often widened in pieces."""
    for case in scope.ordinary(10):
        fewer = case.but(y_pred=case.y_true, y_true=case.y_pred[:-1])
        yield from (moved(each, lambda points: points.astype(np.float32)) for each in (case, fewer))


def _alone(scope: Scope) -> Cases:
    return (scope.sample(rows).without(TRUTH) for rows in (5, 2, 12, 200))


@of_sets.add("interface", Demand.RIGHT_VALUE)
@Further("one-set", _alone).if_claimed
def one_set(scope: Scope) -> Cases:
    """Without a second set, the points are compared with each other."""
    return _alone(scope)


@of_sets.add("errors", Demand.REFUSED)
def unequal_features(scope: Scope) -> Cases:
    """Sets with different numbers of features are refused, also when one could broadcast."""
    return (like(scope, np.ones((2, count)), np.eye(3)) for count in (1, 2, 4))


@of_sets.add("errors", Demand.REFUSED, strict=True)
def unfit_set(scope: Scope) -> Cases:
    """A set that is no table is refused by its name."""
    case = scope.sample(5)
    yield invalid(case.but(y_pred=case.y_pred[:, 0]), r"^X ")
    yield invalid(case.but(y_true=case.y_true[:, 0]), r"^Y ")
    yield invalid(case.but(y_pred=case.y_pred[:, 0]).without(TRUTH), r"^X ")
