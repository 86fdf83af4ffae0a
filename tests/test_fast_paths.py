"""A mistake in a fast path fails the default check, and a right fast path passes it.

CORPUS=whole runs every entry at the default budget, as `make corpus` does.
"""

import os

import pytest
from fast_paths import ONCE_MISSED, RIGHT, WRONG
from suites import one_in, run_of

from metricgate._reports import brief

pytestmark = pytest.mark.filterwarnings("ignore")

SEEDS = range(int(os.environ.get("CORPUS_SEEDS", "1")))
IS_WHOLE = os.environ.get("CORPUS") == "whole"
# The numbers in these are wrong, so a failure of some other kind would be no catch.
KINDS = ("wrong value", "accepts invalid input", "different convention")
# One kind of input alone shows each of these, so CI always tries them.
BY_ONE_KIND = ("splits_the_two_zeros", "wraps_when_unsigned", "sums_in_the_dtype_of_the_weights")
FRAIL = [entry for entry in WRONG if entry.function.__name__.endswith(BY_ONE_KIND)]
assert len(FRAIL) == len(BY_ONE_KIND), "one was renamed, and would no longer be tried"
OTHERS = [entry for entry in (WRONG if IS_WHOLE else ONCE_MISSED) if entry not in FRAIL]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("entry", [*FRAIL, *one_in(7, OTHERS)], ids=str)
def test_a_wrong_one_fails(entry, seed):
    run = run_of(entry.function, entry.metric, seed=seed, **entry.options)
    checks = [check for check in run.checks if check.group != "warnings"]
    checks = [check for check in checks if check.id != "interface.inputs_untouched"]
    failures = (run.judged(check).failure for check in checks)
    assert any(failure and failure.kind in KINDS for failure in failures)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("entry", one_in(5, RIGHT if IS_WHOLE else RIGHT[::3]), ids=str)
def test_a_right_one_passes(entry, seed):
    options = {"only": entry.only, "budget": "default" if IS_WHOLE else "quick"} | entry.options
    result = run_of(entry.function, entry.metric, seed=seed, **options).result()
    assert result.passed, brief.render(result)
