"""The shipped kernels pass every check. `make matrix` and a plain `mutmut run` run this file."""

import importlib
from functools import partial

import pytest
from suites import shared_suite

from metricgate._reports import check_text
from metricgate.engine.adapter import convention_for
from metricgate.engine.pasted.regression import Import
from metricgate.engine.process.caller import signature_of
from metricgate.engine.run import Run
from metricgate.model.observation import observe
from metricgate.properties import metrics


@pytest.mark.parametrize("metric", metrics.names())
def test_kernel_passes(metric, pytestconfig):
    kernel = getattr(importlib.import_module(pytestconfig.getoption("kernels")), metric)
    caller, suite = partial(observe, kernel), shared_suite(metric, strict=True)
    run = Run(
        caller, convention_for(signature_of(kernel), caller, suite), Import.of_function(kernel)
    )
    outcomes = []
    for check in run.checks:  # one at a time, so that a mutant ends at its first failure
        outcomes.append(outcome := run.outcome(check))
        assert not outcome.failure, check_text.failure(outcome, suite.metric.arguments)
    # scikit-learn's own contract moves, so a release may give one check nothing to judge.
    assert sum(outcome.status == "skipped" for outcome in outcomes) <= 1
