"""With no setting, a right function is found right, and no advice lets a wrong one pass."""

import pytest
from corpora import assert_true_advice, checked, of_the_corpus
from shapes import RIGHT, WRONG

pytestmark = pytest.mark.filterwarnings("ignore")


@of_the_corpus(RIGHT)
def test_a_right_one_is_right_on_ordinary_input(entry, seed, budget):
    result = checked(entry, only="values", budget="quick", seed=seed)
    assert not result.failures, result


# The fault of this one lies outside the kernel contract, and test_inference.py tries it.
@of_the_corpus([each for each in WRONG if str(each) != "log_loss-evaluate_probabilities-6"])
def test_a_wrong_one_fails_under_the_advised_settings(entry, seed, budget):
    options = {"contract": "kernel", "fail_fast": True, "budget": budget, "seed": seed}
    first = checked(entry, **options)
    assert first.failures
    assert_true_advice(entry, first, seed)
    if first.advice.hints and not first.advice.needs_an_edit:
        assert not checked(entry, **options | first.to_dict()["next"]["settings"]).passed
