"""Each wrong fast path is wrong on its witness and right on plain input, by scikit-learn alone."""

import numpy as np
import pytest
from fast_paths import RIGHT, WRONG, samples
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from metricgate import kernels

pytestmark = pytest.mark.filterwarnings("ignore")  # the wrong ones overflow and divide by zero

REFUSED = "ValueError"
PLAIN = {
    "mean_tweedie_deviance": samples.amounts(30),
    "mean_poisson_deviance": samples.counts(30),
    "mean_gamma_deviance": samples.amounts(30),
    "crps_ensemble": samples.ensemble(30, 5),
    "precision_recall_fscore_support": samples.classified(30, 3),
    "adjusted_rand_score": samples.classified(30, 3),
}


def isotonic(y_true, y_score, sample_weight=None):
    return IsotonicRegression(out_of_bounds="clip").fit(y_score, y_true, sample_weight).predict


def widened(value):
    if np.ndim(value) and np.asarray(value).dtype.kind in "biuf":
        return np.array(value, dtype=np.float64)
    return value


def outcome(function, args, kwargs):
    """The result as a list of arrays. A calibration map is read at the fitted scores."""
    result = function(*args, **kwargs)
    if callable(result):
        result = result(args[1])
    parts = result if isinstance(result, tuple) else [result]
    return [np.asarray(part, dtype=float) for part in parts if part is not None]


def expected(metric, args, kwargs):
    others = {"crps_ensemble": kernels.crps_ensemble, "isotonic_calibration": isotonic}
    reference = others.get(metric) or getattr(metrics, metric)
    kwargs = {name: widened(value) for name, value in kwargs.items()}
    try:
        return outcome(reference, [widened(arg) for arg in args], kwargs)
    except ValueError:
        return REFUSED


def agrees(entry, args, kwargs, rtol):
    got, wanted = outcome(entry.function, args, kwargs), expected(entry.metric, args, kwargs)
    return (
        wanted is not REFUSED
        and [part.shape for part in got] == [part.shape for part in wanted]
        and all(
            np.allclose(ours, theirs, rtol=rtol, atol=1e-12, equal_nan=True)
            for ours, theirs in zip(got, wanted, strict=True)
        )
    )


@pytest.mark.parametrize("entry", WRONG, ids=str)
def test_a_wrong_one_is_clearly_wrong_on_its_witness(entry):
    witness = entry.witness()
    *before, last = witness if isinstance(witness, list) else [witness]
    for args, kwargs in before:
        assert agrees(entry, args, kwargs, rtol=1e-9)
    assert not agrees(entry, *last, rtol=1e-3)


@pytest.mark.parametrize("entry", WRONG + RIGHT, ids=str)
def test_each_is_right_on_plain_input(entry):
    args = PLAIN.get(entry.metric, samples.scored(30))
    powers = [0, 1.5] if entry.metric == "mean_tweedie_deviance" else []
    for kwargs in [{"power": power} for power in powers] or [{}]:
        assert agrees(entry, args, kwargs, rtol=1e-9)


def test_names_are_unique():
    names = [entry.function.__name__ for entry in WRONG + RIGHT]
    assert len(set(names)) == len(names)
