"""Platt calibration: the laws particular to it."""

from ...oracles.case import Case
from ...oracles.platt import ORACLE
from ..checks import Cases, Checklist, Metric
from ..common import binary, calibration
from ..judges import converged, exactly_right, right_value
from ..scope import Scope

# The smoothed targets depend on how many rows there are, so more copies give another map.
checks = calibration.checks.without("invariants.replication", "weights.scale")


@checks.add("values", converged, strict=True)
def convergence(scope: Scope) -> Cases:
    """The map is within 1e-9 of the one that has the least loss."""
    return scope.judged_by(right_value, exactly_right, among=["values", "extremes.outliers"])


@checks.add("degenerate", exactly_right)
def one_class(scope: Scope) -> Cases:
    """With one class the map is its smoothed target, where scikit-learn gives one."""
    return (Case.of([label] * 3, scope.random.rand(3)) for label in (0, 1))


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
