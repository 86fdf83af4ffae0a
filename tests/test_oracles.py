"""The oracles agree with known values and with each other, and every check can fail."""

import inspect
import math
import warnings

import numpy as np
import pytest
from suites import shared_suite

from metricgate import kernels
from metricgate.engine.run import run_in_process
from metricgate.model.case import Case
from metricgate.model.distance import excess
from metricgate.oracles.bounds import FLOAT64
from metricgate.properties import metrics
from metricgate.properties.known_faults import known_faults


@pytest.mark.parametrize("row", known_faults(), ids=lambda row: f"{row.metric}-{row.check}")
def test_a_known_fault_has_its_right_value_in_the_oracle_and_the_kernel(row):
    suite, case = shared_suite(row.metric), row.case
    assert row.check in {check.id for check in suite.checks}
    call = lambda: getattr(kernels, row.metric)(case.y_true, case.y_pred, **case.keywords)  # noqa: E731
    if row.right == "ValueError":
        assert "ValueError" in suite.answers.reference(case).raised.lineage
        with pytest.raises(ValueError):
            call()
        return
    exact = suite.answers.exact(case)
    right = pytest.approx(float(row.right), rel=1e-9, abs=0, nan_ok=True)
    assert (suite.answers.reference(case).value if exact is None else float(exact)) == right
    with warnings.catch_warnings(action="ignore"):
        assert call() == right


@pytest.mark.parametrize("metric", sorted(set(metrics.names()) - {"learning_curve"}))
def test_scikit_learn_and_exact_arithmetic_agree_within_the_bound(metric):
    answers = shared_suite(metric).answers
    for case in shared_suite(metric).pool_scope.ordinary(40):
        exact, bound = answers.exact(case), answers.bound(case, FLOAT64)
        if metric == "platt_calibration":
            bound = np.maximum(bound, 0.01)  # scikit-learn's solver stops early on small scores
        assert excess(answers.reference(case).value, exact, bound) <= 1


@pytest.mark.parametrize("size", [1e-6, 1, 1e6])
def test_the_bound_follows_the_scale_of_the_terms(size):
    answers = shared_suite("mean_tweedie_deviance").answers
    case = Case.of([size, 3 * size], [2 * size, size], power=-2)
    assert 1e-15 < answers.bound(case, FLOAT64) / float(answers.exact(case)) < 1e-11


def test_nan_and_infinity_are_never_close_to_a_number():
    assert excess(math.nan, 1.0, 1e9) == excess(math.inf, 1.0, 1e9) == math.inf


def test_every_kernel_has_checks():
    assert set(metrics.names()) <= set(kernels.__all__)
    functions = {name for name in kernels.__all__ if name.islower()}
    assert functions == set(metrics.names())


def saboteurs(kernel):
    def constant(y_true, y_pred, **keywords):
        return -1.5

    def noisy(y_true, y_pred, **keywords):
        with warnings.catch_warnings(action="ignore"):
            result = kernel(y_true, y_pred, **keywords)
        warnings.warn("stray", FutureWarning, stacklevel=1)
        if isinstance(y_pred, np.ndarray) and y_pred.flags.writeable:
            y_pred[...] = 0
        return result

    def rude(y_true, y_pred, **keywords):
        raise KeyError

    def heedless(y_true, y_pred, sample_weight=None, **keywords):
        return kernel(y_true, y_pred, **keywords)

    return constant, noisy, rude, heedless, lambda y_true, y_pred, **keywords: "text"


@pytest.mark.parametrize("metric", metrics.names())
def test_every_check_can_fail(metric):
    suite = shared_suite(metric, strict=True, budget="quick")
    unfailed = {check.id for check in suite.checks}
    for saboteur in saboteurs(getattr(kernels, metric)):
        saboteur.__signature__ = inspect.signature(getattr(kernels, metric))
        result = run_in_process(saboteur, suite, explain=False)
        unfailed -= {check.id for check in result.checks if check.status == "fail"}
    assert not unfailed
