"""A mistake in a fast path fails the default check, and a right fast path passes it."""

import pytest
from corpora import checked, has_a_wrong_number, of_the_corpus
from fast_paths import ONCE_MISSED, RIGHT, WRONG

pytestmark = pytest.mark.filterwarnings("ignore")

# One kind of input alone shows each of these, so CI always tries them.
BY_ONE_KIND = ("splits_the_two_zeros", "wraps_when_unsigned", "sums_in_the_dtype_of_the_weights")
FRAIL = [entry for entry in WRONG if entry.function.__name__.endswith(BY_ONE_KIND)]
assert len(FRAIL) == len(BY_ONE_KIND), "one was renamed, and would no longer be tried"


@pytest.mark.sampled
@of_the_corpus(WRONG, always=[*FRAIL, *[e for e in ONCE_MISSED if e not in FRAIL][::7]])
def test_a_wrong_one_fails(entry, seed, budget):
    assert has_a_wrong_number(entry, seed=seed, budget=budget)


@pytest.mark.sampled
@of_the_corpus(RIGHT, always=RIGHT[::15], budget="quick")
def test_a_right_one_passes(entry, seed, budget):
    result = checked(entry, only=entry.only, budget=budget, seed=seed)
    assert result.passed, result
