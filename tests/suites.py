"""Runs in this process. They share each metric's answers, so that each is worked out once."""

from contextlib import closing
from functools import cache, partial

import pytest

from metricgate import kernels
from metricgate.engine.adapt.adapter import Adapter
from metricgate.engine.adapt.trial import Trial
from metricgate.engine.answering.known_metric import KnownMetric
from metricgate.engine.observe import observe
from metricgate.engine.options import Options
from metricgate.engine.plan.suite import Suite
from metricgate.engine.process.runner import InProcess
from metricgate.engine.reproducer.regression import Import
from metricgate.engine.run import Run
from metricgate.properties import metrics


@cache
def _oracle(metric, strict, is_multiclass):
    return KnownMetric(metrics.load(metric, 3 if is_multiclass else None), strict)


def oracle_of(metric, strict=False, classes=None):
    return _oracle(metric, strict, bool(classes and classes > 2))


@cache
def shared_suite(metric, **options):
    checked = Options.of(options)
    return Suite(oracle_of(metric, checked.strict, checked.classes), checked)


def run_of(function, metric, **options):
    checked = Options.of(options)
    with closing(InProcess(function, watch=False)) as runner:
        return Run(
            runner,
            oracle_of(metric, checked.strict, checked.classes),
            checked,
            Import.of_function(function),
        )


def trial_of(function, metric, **options):
    """It takes every keyword and is assumed to pass every check, so its inputs can be shared."""
    suite = shared_suite(metric, **options)
    adapter = Adapter(
        suite.oracle,
        suite.options,
        suite.setting.interface.keywords,
        placed=suite.metric.positional,
    )
    return Trial(suite, adapter, partial(observe, function))


def first_failing(run):
    """The first check that fails, without running the rest."""
    return next((check for check in run.checks if run.judged(check).status == "fail"), None)


def quick_result(function, metric, *only, **options):
    return run_of(function, metric, only=only, budget="quick", **options).result()


def failure_of(function, metric, check, **options):
    """Shrunk and explained."""
    [outcome] = quick_result(function, metric, check, **options).checks
    assert outcome.status == "fail", outcome
    return outcome.failure


def run_pasted_test(test, function, name="function"):
    """A test that was written for a local function calls it `function`."""
    scope = {name: function}
    exec(str(test), scope)
    [pasted] = [value for name, value in scope.items() if name.startswith("test_")]
    pasted()


def right_function(metric):
    """The shipped kernel, or else the reference."""
    return getattr(kernels, metric, None) or oracle_of(metric).spec.reference.function


def each_metric(*left_out):
    """The first of each family is always tried, and the rest are slow."""
    firsts = {metrics.members(family)[0] for family in metrics.FAMILIES}
    names = [name for name in metrics.names() if name not in left_out]
    return [pytest.param(name, marks=[pytest.mark.slow] * (name not in firsts)) for name in names]
