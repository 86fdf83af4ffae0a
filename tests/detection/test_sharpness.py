"""Each kernel with one natural mistake gets a wrong number from the default check."""

import pytest
from corpora import failures, of_the_corpus
from sharpness import WRONG

pytestmark = pytest.mark.filterwarnings("ignore")


@of_the_corpus(WRONG)
def test_its_mistake_is_found(entry, seed, budget):
    [failure] = failures(entry, only=entry.check, budget=budget, seed=seed, fail_fast=True)
    assert failure["kind"] in ("wrong value", "differs", "different convention"), failure
