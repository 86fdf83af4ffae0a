"""Isotonic calibration: the laws particular to it."""

import numpy as np

from ...engine.judges import exactly_right
from ...model.case import Case
from ...oracles.calibration.isotonic import ORACLE
from ..checks import Cases, Checklist, Metric
from ..laws import binary, calibration, fixed_tolerance, ranking
from ..scope import Scope

checks = Checklist(calibration.checks, fixed_tolerance.checks)


@checks.add("extremes", exactly_right)
def near_ties(scope: Scope) -> Cases:
    """Scores that differ are not pooled, however close they are."""
    yield Case.of([0, 0, 0], [-1, 0, 1e-16])
    for base in (0.0, 0.5, 1e6):
        for gap in (1e-6, 1e-9, 1e-12, 4 * np.spacing(base or 1e-20)):
            yield from (ranking.spaced(scope, base + gap * np.arange(size)) for size in (2, 5))


@checks.add("extremes", exactly_right)
def long_descent(scope: Scope) -> Cases:
    """A violation is pooled backwards as far as it reaches."""
    for steps in (3, 10, 40):
        # The rate rises from step to step, and then a run of negatives undoes all of it.
        labels = [label for step in range(1, steps) for label in [0] + [1] * step]
        y_true = labels + [0] * 3 * len(labels)
        yield Case.of(y_true, np.arange(len(y_true)) / len(y_true))


@checks.add("degenerate", exactly_right)
def one_class(scope: Scope) -> Cases:
    """With one class, be it a single row, the map is that label everywhere."""
    for label in (0, 1):
        yield from (Case.of([label] * rows, scope.random.rand(rows)) for rows in (2, 1, 20))


METRIC = Metric(
    "isotonic_calibration",
    ORACLE,
    checks,
    binary.sample,
    ("y_true", "y_score"),
    keywords=("sample_weight", "shape"),
    binary=True,
    flattens=False,
)
