"""Platt calibration: the laws particular to it."""

from ...engine.judges import as_defined, converged, exactly_right, right_value
from ...model.case import Case
from ...oracles.calibration.platt import ORACLE
from ..checks import Cases, Checklist, Metric
from ..laws import binary, calibration
from ..scope import Scope

# The smoothed targets depend on how many rows there are, so more copies give another map.
checks = calibration.checks.without("invariants.replication", "weights.scale")


@checks.add("values", converged, strict=True)
def convergence(scope: Scope) -> Cases:
    """The map is within 1e-9 of the one that has the least loss."""
    return scope.judged_by(right_value, exactly_right, among=["values", "extremes.outliers"])


@checks.add("degenerate", as_defined, strict=True)
def one_class(scope: Scope) -> Cases:
    """With one class the map is its smoothed target."""
    return (Case.of([label] * 3, scope.random.rand(3)) for label in (0, 1))


@checks.add("weights", converged, strict=True)
def lopsided(scope: Scope) -> Cases:
    """The fit converges when one class outweighs the other by many powers of ten."""
    for weights in ([1e4, 1e6], [1.0, 1e9], [1e9, 1.0], [1e-12, 1.0], [1e-12, 100.0]):
        yield Case.of([1, 0], [2.0, 0.0], sample_weight=weights)
    yield Case.of([1, 1, 0], [2.0, 1.0, 3.0], sample_weight=[1e-12, 1e-12, 1.0])
    yield Case.of([0, 1, 0], [3.0, 1.0, 1.0], sample_weight=[1e-9, 10.0, 1.0])


METRIC = Metric(
    "platt_calibration",
    ORACLE,
    Checklist(checks),
    binary.sample,
    ("y_true", "y_score"),
    keywords=("sample_weight", "shape"),
    binary=True,
    flattens=False,
)
