"""Every wrong implementation is caught by the expected check, and no right one is flagged."""

import os
from dataclasses import replace
from functools import lru_cache

import pytest
from corpus import RIGHT, WRONG
from suites import shared_suite

from metricgate import kernels
from metricgate._reports import check_text
from metricgate.engine.run import run_in_process

pytestmark = pytest.mark.filterwarnings("ignore")  # the wrong ones divide by zero

SEEDS = range(int(os.environ.get("CORPUS_SEEDS", "2")))
# Only the suite in use is kept, since one holds a million rows.
suite_for = lru_cache(maxsize=2)(shared_suite.__wrapped__)


def result_of(entry, seed, explain):
    suite = suite_for(entry.metric, seed=seed, **dict(entry.options)).copy()
    if entry.only:
        suite.options = replace(suite.options, only=entry.only)
    return run_in_process(entry.function, suite, explain)


def in_order_of_suites(entries):
    runs = [(entry, seed) for seed in SEEDS for entry in entries]
    return sorted(runs, key=lambda run: (run[0].metric, run[1], str(run[0].options)))


@pytest.mark.parametrize(("entry", "seed"), in_order_of_suites(RIGHT), ids=str)
def test_a_right_one_passes(entry, seed):
    result = result_of(entry, seed, explain=False)
    assert result.passed, check_text.render(result)


@pytest.mark.parametrize(("entry", "seed"), in_order_of_suites(WRONG), ids=str)
def test_a_wrong_one_is_caught_explained_and_given_a_failing_test(entry, seed):
    [check] = result_of(entry, seed, explain=True).checks
    assert check.status == "fail"
    assert entry.cause in check.failure.cause

    test = check.failure.test._replace(imports="")
    name = entry.function.__qualname__ if "<" not in entry.function.__qualname__ else "function"
    with pytest.raises((Exception, pytest.fail.Exception)) as raised:
        run_pasted(test, name, entry.function)
    assert not isinstance(raised.value, NameError | SyntaxError)
    if not {"swap", "ensemble", "powers"} & dict(entry.options).keys():
        run_pasted(test, name, fixed(entry))


def fixed(entry):
    return getattr(kernels, entry.metric)


def run_pasted(test, name, function):
    scope = {name: function}
    exec(str(test), scope)
    [pasted] = [value for key, value in scope.items() if key.startswith("test_")]
    pasted()


def test_the_corpus_is_large_enough():
    assert len(WRONG) >= 30
    assert len(RIGHT) >= 10
