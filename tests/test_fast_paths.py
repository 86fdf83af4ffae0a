"""A mistake in a fast path fails the default check, and a right fast path passes it."""

import pytest
from fast_paths import ONCE_MISSED, RIGHT, WRONG
from suites import of_the_corpus, run_of

from metricgate._reports import brief

pytestmark = pytest.mark.filterwarnings("ignore")

# The numbers in these are wrong, so a failure of some other kind would be no catch.
KINDS = ("wrong value", "accepts invalid input", "different convention")
# One kind of input alone shows each of these, so CI always tries them.
BY_ONE_KIND = ("splits_the_two_zeros", "wraps_when_unsigned", "sums_in_the_dtype_of_the_weights")
FRAIL = [entry for entry in WRONG if entry.function.__name__.endswith(BY_ONE_KIND)]
assert len(FRAIL) == len(BY_ONE_KIND), "one was renamed, and would no longer be tried"


@of_the_corpus(WRONG, always=[*FRAIL, *[e for e in ONCE_MISSED if e not in FRAIL][::7]])
def test_a_wrong_one_fails(entry, seed, budget):
    run = run_of(entry.function, entry.metric, seed=seed, budget=budget, **entry.options)
    checks = [check for check in run.checks if check.group != "warnings"]
    checks = [check for check in checks if check.id != "interface.inputs_untouched"]
    failures = (run.judged(check).failure for check in checks)
    assert any(failure and failure.kind in KINDS for failure in failures)


@of_the_corpus(RIGHT, always=RIGHT[::15], budget="quick")
def test_a_right_one_passes(entry, seed, budget):
    options = {"only": entry.only, "budget": budget} | entry.options
    result = run_of(entry.function, entry.metric, seed=seed, **options).result()
    assert result.passed, brief.render(result)
