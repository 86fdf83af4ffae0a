"""Three common beliefs in their true form, and the reading on histories whose truth is known."""

import runpy
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from metricgate.kernels import (
    average_precision_score,
    isotonic_calibration,
    learning_curve,
    platt_calibration,
    roc_auc_score,
)

SIMULATED = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "simulated_histories.py"))


def simulated(kind, seed=0, **sizes):
    return SIMULATED[kind](np.random.RandomState(seed), **sizes)[:2]


@pytest.mark.parametrize("metric", [roc_auc_score, average_precision_score])
def test_a_strictly_increasing_map_leaves_roc_and_pr_unchanged(metric):
    labels, scores = simulated("steady", rows=300)
    calibrated = platt_calibration(labels, scores)(scores)
    assert metric(labels, calibrated) == metric(labels, scores)


def test_isotonic_calibration_makes_ties_that_change_roc():
    labels, scores = [0, 1, 0, 1], [1, 2, 3, 4]
    assert roc_auc_score(labels, scores) == 0.75
    assert roc_auc_score(labels, isotonic_calibration(labels, scores)(scores)) == 0.875


@pytest.mark.parametrize("method", ["isotonic", "platt"])
def test_only_brier_moves_on_the_ahead_arm(method):
    steps = learning_curve(*simulated("steady", rows=1100), method=method).steps
    assert len({(step.ahead.roc, step.ahead.pr) for step in steps}) == 1
    assert len({step.ahead.brier for step in steps}) == 10


def test_a_cut_in_time_leaves_entities_and_moments_on_both_sides():
    curve = learning_curve(
        [0, 1] * 4, range(8), times=[1, 2, 3, 4, 4, 4, 4, 5], entities=list("abcdaxyz"), steps=1
    )
    assert (curve.seen_share, curve.tied_times) == (0.25, 3)


@pytest.mark.parametrize("method", ["isotonic", "platt"])
@pytest.mark.parametrize(
    ("kind", "rows", "right"),
    [
        ("shifted", 5_500, "more_labels"),
        ("leaked", 5_500, "memorising"),
        ("steady", 11_000, "limit"),
        ("steady", 300, "too_little_evidence"),
    ],
)
def test_the_reading_is_mostly_right_and_otherwise_abstains(kind, rows, right, method):
    verdicts = Counter(
        learning_curve(*simulated(kind, seed, rows=rows), method=method).reading.verdict
        for seed in range(6)
    )
    assert verdicts[right] >= 4
    assert set(verdicts) <= {right, "too_little_evidence"}


@pytest.mark.parametrize(("labels", "verdict"), [(299, "too_little_evidence"), (300, "limit")])
def test_a_stall_counts_from_300_labels(labels, verdict):
    truth = np.arange(330.0) % 2
    judged = np.where(np.arange(330) < 300 - labels, np.nan, truth)
    assert learning_curve(judged, truth).reading.verdict == verdict
