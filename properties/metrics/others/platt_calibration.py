"""Platt calibration: the laws particular to it."""

from dataclasses import replace

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.calibration.platt import ORACLE
from ...checks import Cases
from ...domains.binary_scores import SCORES_TO_CALIBRATE
from ...laws import calibration
from ...laws.reused import ONE_ROW
from ...metric import Metric
from ...scope import Scope

METRIC = Metric(
    "platt_calibration",
    replace(SCORES_TO_CALIBRATE, in_pairs_to=5000),
    ORACLE,
    ("y_true", "y_score"),
    options=[calibration.SHAPE],
    bounds=(0, 1),
    # The smoothed targets depend on how many rows there are, so more copies give another map.
    # scikit-learn fits none to a single row.
    without=["invariants.replication", "weights.scale", ONE_ROW],
)


@METRIC.law("values", Demand.CONVERGED, strict=True)
def convergence(scope: Scope) -> Cases:
    """The map is within 1e-9 of the one that has the least loss."""
    return scope.judged_by(
        Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT, among=["values", "extremes.outliers"]
    )


@METRIC.law("extremes", Demand.CONVERGED, strict=True)
def many_distinct_scores(scope: Scope) -> Cases:
    """The fit converges on very many distinct scores, also beside one far out on either side."""
    scores = scope.random.standard_normal(40_001)
    labels = (scope.random.logistic(size=len(scores)) < 2 * scores - 3).astype(int)
    yield Case.of(labels, scores)
    for label, far in ((1, 1e3), (0, -1e3), (0, 1e3)):
        yield Case.of([label, *labels[1:]], [far, *scores[1:]])


@METRIC.law("warnings", Demand.QUIET_PROBABILITIES, strict=True)
def infinite_odds(scope: Scope) -> Cases:
    """A fit in which a row's odds leave the range of floats gives no warning."""
    for label, far in ((1, 1e4), (0, -1e4)):
        yield Case.of([0, 1, label], [0.0, 1.0, far], sample_weight=[1e9, 1e9, 1.0])


@METRIC.law("degenerate", Demand.AS_DEFINED, strict=True)
def one_class(scope: Scope) -> Cases:
    """With one class the map is its smoothed target."""
    return (Case.of([label] * 3, scope.random.rand(3)) for label in (0, 1))


@METRIC.law("degenerate", Demand.AS_DEFINED, strict=True)
def one_score(scope: Scope) -> Cases:
    """With one distinct score the map is level."""
    for labels in ([0, 1], [0, 0, 1], [1, 1, 1]):
        yield replace(Case.of(labels, [0.25] * len(labels)), read_at=(-3, 0, 0.25, 0.5, 40))


@METRIC.law("weights", Demand.CONVERGED, strict=True)
def lopsided(scope: Scope) -> Cases:
    """The fit converges when one class outweighs the other, or all weights are huge or tiny."""
    for weights in ([1e4, 1e6], [1.0, 1e9], [1e9, 1.0], [1e-12, 1.0], [1e-12, 100.0]):
        yield Case.of([1, 0], [2.0, 0.0], sample_weight=weights)
    yield Case.of([1, 1, 0], [2.0, 1.0, 3.0], sample_weight=[1e-12, 1e-12, 1.0])
    yield Case.of([0, 1, 0], [3.0, 1.0, 1.0], sample_weight=[1e-9, 10.0, 1.0])
    for size in (1e160, 1e-200):  # the product of two such weights is out of range
        yield Case.of([0, 1, 0, 1], [0.0, 1.0, 2.0, 3.0], sample_weight=[size] * 4)
