"""Hypothesis makes most small inputs, and the seed alone decides them."""

import importlib
import sys

import numpy as np
from suites import oracle_of

from metricgate.engine.options import Options
from metricgate.engine.plan.suite import Suite
from metricgate.properties.checks import cases_of
from metricgate.properties.scope import Scope

SMALL = 200  # cells


def small_inputs(metric, *groups, **options):
    suite = Suite(oracle_of(metric), Options.of(options))
    checks = [check for check in suite.checks if not groups or check.group in groups]
    cases = (case for check in checks for item in suite.items(check) for case in cases_of(item))
    return {case.digest for case in cases if case.size <= SMALL}


def test_most_small_inputs_come_from_hypothesis(monkeypatch):
    usual, draw = small_inputs("roc_auc_score"), Scope.draw

    def another_example(scope, strategy):
        draw(scope, strategy)  # so that all else gets the random numbers that it got before
        return draw(Scope(scope.plan, str(scope.random.get_state()[1:3])), strategy)

    monkeypatch.setattr(Scope, "draw", another_example)
    changed = usual - small_inputs("roc_auc_score")
    assert len(changed) > len(usual) / 2


def test_the_seed_decides_the_inputs_whatever_modules_are_imported(write, monkeypatch):
    def inputs(seed):
        metrics = ("roc_auc_score", "mean_tweedie_deviance")
        return [small_inputs(name, "values", budget="quick", seed=seed) for name in metrics]

    before = inputs(0)
    # Hypothesis would draw the constants of a local module, as floats, integers and bytes.
    constants = [*np.linspace(0.01, 5, 300).tolist(), *range(100, 400), b"a" * 24]
    monkeypatch.syspath_prepend(write("many_constants.py", f"ALL = {constants}").parent)
    monkeypatch.setitem(sys.modules, "many_constants", importlib.import_module("many_constants"))
    assert inputs(0) == before
    assert all(one != other for one, other in zip(inputs(1), before, strict=True))
