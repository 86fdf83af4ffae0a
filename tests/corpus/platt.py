import numpy as np
from scipy.special import expit

from .entries import Corpus
from .validation import calibrator

corpus = Corpus("platt_calibration")


def smoothed(y, w):
    positives, negatives = w @ y, w @ (1 - y)
    return np.where(y == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))


def logistic_fit(targets, scores, w, ridge=0.0, standardise=True):
    """Newton's method with backtracking."""
    w = w / w.sum()
    centre = w @ scores if standardise else 0
    unit = np.sqrt(w @ (scores - centre) ** 2) if standardise else 1
    unit = unit if np.ptp(scores) else np.inf
    design, line = np.array([(scores - centre) / unit, np.ones(len(w))]), np.zeros(2)

    def gradient(line):
        return design @ (w * (expit(line @ design) - targets)) + [ridge * line[0], 0]

    slope = gradient(line)
    for _ in range(200):
        p = expit(line @ design)
        hessian = design * (w * p * (1 - p)) @ design.T + np.diag([ridge + 1e-14, 1e-14])
        step = np.linalg.solve(hessian, slope)
        while (after := gradient(line - step)) @ step < -abs(slope @ step) / 2 - 1e-20:
            step /= 2
        line, slope = line - step, after
        # A class of little weight has a small gradient even when its fit is far off.
        if np.abs(slope).max() < 1e-9 * min(w @ targets, w @ (1 - targets)) + 1e-15:
            break
    return lambda new: expit(line[0] * (new - centre) / unit + line[1])


@corpus.right()
@calibrator
def newton(y, scores, w):
    return logistic_fit(smoothed(y, w), scores, w)


@corpus.wrong("values.distinct_scores")
@calibrator
def plain_logistic_regression(y, scores, w):
    return logistic_fit(y, scores, w, ridge=1 / w.sum())


@corpus.wrong("values.distinct_scores")
@calibrator
def default_penalty_left_on(y, scores, w):
    return logistic_fit(smoothed(y, w), scores, w, ridge=1 / w.sum())


@corpus.wrong("values.distinct_scores")
@calibrator
def priors_exchanged(y, scores, w):
    return logistic_fit(np.where(y == 1, 1 - 1 / (w @ (1 - y) + 2), 1 / (w @ y + 2)), scores, w)


@corpus.wrong("extremes.any_scale")
@calibrator
def scores_not_standardised(y, scores, w):
    return logistic_fit(smoothed(y, w), scores, w, standardise=False)


@corpus.wrong("weights.weighted_value")
@calibrator
def targets_smoothed_by_rows(y, scores, w):
    return logistic_fit(smoothed(y, np.ones(len(y))), scores, w)
