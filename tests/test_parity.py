"""The shipped kernels pass every check. `make matrix` and a plain `mutmut run` run this file."""

import importlib

import pytest
from sklearn import metrics as scikit_learn
from suites import run_of

from metricgate import kernels
from metricgate._reports import check_text
from metricgate.properties import metrics

SHIPPED = [name for name in metrics.names() if name in kernels.__all__]
# scikit-learn's own contract moves, so a release may give these nothing to judge.
MAY_BE_SKIPPED = {"errors.empty", "errors.two_columns"}
# Exact arithmetic shows that scikit-learn is wrong here.
ITS_FAULTS = {"roc_curve": {"extremes.narrow_counters": "1.10 keeps the counts in float16"}}


@pytest.mark.parametrize("metric", SHIPPED)
def test_kernel_passes(metric, pytestconfig):
    kernel = getattr(importlib.import_module(pytestconfig.getoption("kernels")), metric)
    run = run_of(kernel, metric, strict=True, budget=pytestconfig.getoption("budget"))
    for check in run.checks:  # one at a time, so that a mutant ends at its first failure
        outcome = run.judged(check)
        assert not outcome.failure, check_text.failure(outcome, run.suite.names)
        is_excused = check.id in MAY_BE_SKIPPED or "takes no" in outcome.reason
        assert outcome.status == "pass" or is_excused, (check.id, outcome.reason)


@pytest.mark.parametrize("metric", sorted(set(metrics.names()) - set(SHIPPED)))
def test_scikit_learn_passes_where_no_kernel_is_shipped(metric, pytestconfig):
    function, budget = getattr(scikit_learn, metric), pytestconfig.getoption("budget")
    result = run_of(function, metric, budget=budget, allow=ITS_FAULTS.get(metric, {})).result()
    assert result.passed, check_text.render(result)
