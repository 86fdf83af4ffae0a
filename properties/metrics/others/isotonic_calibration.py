"""Isotonic calibration: the laws particular to it."""

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.calibration.isotonic import ORACLE
from ...checks import Cases
from ...domains.binary_scores import SCORES_TO_CALIBRATE
from ...laws import calibration, fixed_tolerance, ranking
from ...metric import Metric
from ...scope import Scope

METRIC = Metric(
    "isotonic_calibration",
    SCORES_TO_CALIBRATE,
    ORACLE,
    ("y_true", "y_score"),
    options=[calibration.SHAPE],
    bounds=(0, 1),
    laws=[fixed_tolerance.checks],
)


@METRIC.law("extremes", Demand.EXACTLY_RIGHT)
def near_ties(scope: Scope) -> Cases:
    """Scores that differ are not pooled, however close they are."""
    yield Case.of([0, 0, 0], [-1, 0, 1e-16])
    for base in (0.0, 0.5, 1e6):
        for gap in (1e-6, 1e-9, 1e-12, 4 * np.spacing(base or 1e-20)):
            yield from (ranking.spaced(scope, base + gap * np.arange(size)) for size in (2, 5))


@METRIC.law("extremes", Demand.EXACTLY_RIGHT)
def long_descent(scope: Scope) -> Cases:
    """A violation is pooled backwards as far as it reaches."""
    for steps in (3, 10, 40):
        # The rate rises from step to step, and then a run of negatives undoes all of it.
        labels = [label for step in range(1, steps) for label in [0] + [1] * step]
        y_true = labels + [0] * 3 * len(labels)
        yield Case.of(y_true, np.arange(len(y_true)) / len(y_true))


@METRIC.law("degenerate", Demand.EXACTLY_RIGHT)
def one_class(scope: Scope) -> Cases:
    """With one class, be it a single row, the map is that label everywhere."""
    for label in (0, 1):
        yield from (Case.of([label] * rows, scope.random.rand(rows)) for rows in (2, 1, 20))
