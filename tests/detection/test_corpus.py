"""Every wrong implementation is caught by the expected check, and no right one is flagged."""

import pytest
from corpora import (
    assert_its_test_fails,
    checked,
    failures,
    is_right_if_called_otherwise,
    of_the_corpus,
    run_regression_test,
)
from corpus import RIGHT, WRONG

from metricgate import kernels

pytestmark = pytest.mark.filterwarnings("ignore")  # the wrong ones divide by zero


@pytest.mark.sampled
@of_the_corpus(RIGHT, always=RIGHT[::7], budget="quick")
def test_a_right_one_passes(entry, seed, budget):
    result = checked(entry, seed=seed, only=entry.only, budget=budget)
    assert result.passed, result


@pytest.mark.sampled
@of_the_corpus(WRONG, always=WRONG[::3])
def test_a_wrong_one_is_caught_explained_and_given_a_failing_test(entry, seed, budget):
    if entry.cause.startswith("--"):
        assert is_right_if_called_otherwise(entry, only=entry.only, budget=budget, seed=seed)
        return
    [failure] = failures(entry, seed=seed, only=entry.only, budget=budget)
    assert entry.cause in (failure["likely_cause"] or "")
    assert_its_test_fails(failure, entry.function)
    if not {"swap", "ensemble", "powers"} & dict(entry.options).keys():
        run_regression_test(failure, entry.function, getattr(kernels, entry.metric))
